#include <immintrin.h>

#define KERNELS avx512_kernels
#define TARGET __attribute__((target("avx512f,avx512bw,avx512vnni")))
#define WIDTH 16
#define ADD_PAIR_PRODUCTS(sums, a, b) \
    ((Ints)_mm512_dpwssd_epi32((__m512i)(sums), (__m512i)(a), (__m512i)(b)))

#include "layers.h"
