"""The compiled kernels. All other metadata is in setup.cfg."""

import platform
from glob import glob

from setuptools import Extension, setup

# Without them, as where there is no compiler, torch does the same work more slowly.
KERNELS = Extension(
    "spacy_koref.nn._kernels",
    sources=sorted(glob("spacy_koref/nn/kernels/*.c")),
    depends=sorted(glob("spacy_koref/nn/kernels/*.h")),
    extra_compile_args=["-O2", "-fopenmp", "-fno-math-errno"],
    extra_link_args=["-fopenmp"],
    optional=True,
)

is_supported = (platform.system(), platform.machine()) == ("Linux", "x86_64")
setup(ext_modules=[KERNELS] if is_supported else [])
