#include "kernels/gpu.hpp"

#include <cuda_runtime_api.h>

#include <string>

#include "core/gpu_description.hpp"
#include "core/text.hpp"
#include "goku/error.hpp"
#include "kernels/check.hpp"
#include "kernels/cusolver.hpp"
#include "kernels/cusparse.hpp"

namespace goku::cuda {
namespace {

/// CUDA writes 12.6 as 12060.
std::string version_text(int version) { return text(version / 1000, '.', version % 1000 / 10); }

int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

/// Returns 75 for compute capability 7.5.
int compute_capability(int gpu) {
  int major = 0;
  int minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, gpu), "GPU query");
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, gpu), "GPU query");
  return 10 * major + minor;
}

std::string capability_text(int capability) { return text(capability / 10, '.', capability % 10); }

template <class... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
  cudaGetLastError();  // Otherwise the caller's next launch would report it.
  throw DeviceError(text("no usable CUDA GPU: ", parts...));
}

void require_a_gpu() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess) return;
  if (status == cudaErrorNoDevice) {
    refuse("the driver finds none; see that nvidia-smi lists one, and that CUDA_VISIBLE_DEVICES ",
           "does not hide it");
  }
  if (status != cudaErrorInsufficientDriver) refuse(cudaGetErrorString(status));
  if (driver_version() == 0) {
    refuse("the NVIDIA driver is missing; install it, or start the container with its GPUs");
  }
  refuse("the NVIDIA driver supports CUDA ", version_text(driver_version()),
         ", and goku was built with ", version_text(CUDART_VERSION),
         "; update the driver, or build goku with a toolkit that it supports");
}

}  // namespace

void check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report this error again.
  throw DeviceError(text("CUDA failed in ", what, ": ", cudaGetErrorString(status)));
}

int current_gpu() {
  int gpu = 0;
  check(cudaGetDevice(&gpu), "finding the current GPU");
  return gpu;
}

int usable_gpu() {
  require_a_gpu();
  const int gpu = current_gpu();
  const int capability = compute_capability(gpu);
  if (capability < 75) {
    refuse("compute capability ", capability_text(capability), " is below 7.5; use the CPU");
  }
  // Asking for a kernel's attributes loads it.
  cudaFuncAttributes attributes{};
  switch (const cudaError_t status = cudaFuncGetAttributes(&attributes, empty_kernel())) {
    case cudaSuccess:
      return gpu;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      refuse("this build of goku has no code for compute capability ", capability_text(capability),
             "; build it again with -DCMAKE_CUDA_ARCHITECTURES=", capability,
             ", or with CUDAARCHS=", capability, " for pip");
    case cudaErrorUnsupportedPtxVersion:
      refuse("the NVIDIA driver supports CUDA ", version_text(driver_version()),
             ", and cannot compile the PTX of ", version_text(CUDART_VERSION),
             "; update the driver, or build goku again with -DCMAKE_CUDA_ARCHITECTURES=",
             capability, ", or with CUDAARCHS=", capability, " for pip");
    default:
      refuse("a kernel does not load: ", cudaGetErrorString(status));
  }
}

// Errors are cleared, since an error that stayed would be blamed on the thread's next launch.
GpuScope::GpuScope(int gpu) noexcept {
  int current = gpu;
  if (cudaGetDevice(&current) != cudaSuccess ||
      (current != gpu && cudaSetDevice(gpu) != cudaSuccess)) {
    cudaGetLastError();
  } else if (current != gpu) {
    previous_ = current;
  }
}

GpuScope::~GpuScope() {
  if (previous_ >= 0 && cudaSetDevice(previous_) != cudaSuccess) cudaGetLastError();
}

}  // namespace goku::cuda

namespace goku::detail {

GpuDescription describe_gpu() {
  cuda::require_a_gpu();
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, cuda::current_gpu()), "GPU query");
  return {properties.name, cuda::capability_text(10 * properties.major + properties.minor),
          properties.totalGlobalMem, cuda::version_text(cuda::driver_version()),
          cuda::version_text(CUDART_VERSION)};
}

bool has_cuda_driver() { return cuda::driver_version() > 0; }

void load_cuda_libraries(SparseProduct product) {
  cuda::CusolverFunctions();
  if (product == SparseProduct::cusparse) cuda::CusparseFunctions();
}

}  // namespace goku::detail
