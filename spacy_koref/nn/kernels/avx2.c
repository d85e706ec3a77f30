#include <immintrin.h>

#define KERNELS avx2_kernels
#define TARGET __attribute__((target("avx2,fma")))
#define WIDTH 8
#define ADD_PAIR_PRODUCTS(sums, a, b) ((sums) + (Ints)_mm256_madd_epi16((__m256i)(a), (__m256i)(b)))

#include "layers.h"
