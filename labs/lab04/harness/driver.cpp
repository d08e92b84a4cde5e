#include "driver/matmul.h"
#include "lab.h"

void lab_drive(Call *call)
{
    drive_matmul(call, matmul_device);
}
