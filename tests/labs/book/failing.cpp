/* book.h in C++ that nvcc does not compile as CUDA. */
#include "book.h"

void fail_in_cuda(void);

void fail_in_cuda(void)
{
    HANDLE_ERROR(cudaSetDevice(99));
}
