// The extension module: contexts, graphs and exceptions. goku/_core.pyi declares it.

#include "module.hpp"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string_view.h>

#include <array>
#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "api/engine.hpp"
#include "arrays.hpp"
#include "cli/run_goku.hpp"
#include "core/options.hpp"
#include "core/text.hpp"
#include "goku/context.hpp"
#include "goku/version.hpp"
#include "options.hpp"
#include "pool.hpp"

namespace goku::python {
namespace {

using namespace nb::literals;

/// A progress callback that runs Python's signal handlers, so that Ctrl-C ends a call, and moves
/// any progress bar. It takes the GIL at most every 50 ms, since a busy thread can hold the GIL for
/// milliseconds.
class SignalCheck {
 public:
  bool operator()(const Progress& progress) {
    if (Clock::now() - last_ < std::chrono::milliseconds(50)) return true;
    const nb::gil_scoped_acquire acquired;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    nb::module_::import_("goku._progress").attr("report")(progress.step);
    last_ = Clock::now();
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

Device device_named(std::string_view text) {
  for (const Device device : {Device::automatic, Device::cpu, Device::cuda, Device::reference}) {
    if (name(device) == text) return device;
  }
  throw InputError("there is no device " + std::string(text));
}

Context make_context(std::string_view device, int threads, bool direct, std::size_t memory_limit,
                     std::uintptr_t stream, const std::shared_ptr<Pool>& pool) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Python libraries give a stream as a number.
  const auto handle = reinterpret_cast<Stream>(stream);
  const ContextOptions options{.device = device_named(device),
                               .threads = threads,
                               .stream = handle,
                               .allocator = pool,
                               .memory_limit = memory_limit,
                               .progress = SignalCheck(),
                               .direct = direct};
  return without_gil([&] { return Context(options); });
}

void make_graph(GraphArrays* self, std::int64_t nodes, const Input& edge_index,
                const Input& weights, std::int64_t columns, const Input& values,
                const Input& offsets, const Input& indices, const Input& is_protected,
                std::optional<std::string_view> duplicates) {
  new (self) GraphArrays{nodes,   edge_index,   weights,
                         columns, values,       offsets,
                         indices, is_protected, duplicates_named(duplicates)};
}

void raise(const char* name, const Error& error, const char* code = nullptr) {
  const nb::object type = nb::module_::import_("goku._errors").attr(name);
  const nb::object raised = type(nb::bytes(error.what()).attr("decode")("utf-8", "replace"));
  if (code != nullptr) raised.attr("code") = code;
  PyErr_SetObject(type.ptr(), raised.ptr());
}

void translate(const std::exception_ptr& thrown, void*) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    constexpr std::array kCodes{"other", "weights", "repeats", "reading_flag"};
    raise("InputError", error, kCodes.at(static_cast<std::size_t>(error.code())));
  } catch (const DeviceError& error) {
    raise("DeviceError", error);
  } catch (const ConvergenceError& error) {
    raise("ConvergenceError", error);
  } catch (const Error& error) {
    raise("Error", error);
  }
}

/// Runs the command `goku`, which takes over the process's signals, and returns its exit status.
int run_command(const std::vector<nb::bytes>& words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  // The command only reads its arguments.
  for (const nb::bytes& word : words) arguments.push_back(const_cast<char*>(word.c_str()));
  return cli::run_goku(int(arguments.size()), arguments.data());
}

void bind(nb::module_& module) {
  // Objects that outlive the interpreter, as in a daemon thread, are no fault of the caller's.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  nb::class_<Pool>(module, "Pool")
      .def(nb::init<nb::callable>(), "allocate"_a)
      .def("release", &Pool::release);
  nb::class_<Context>(module, "Context")
      .def(nb::new_(&make_context), "device"_a, "threads"_a, "direct"_a, "memory_limit"_a,
           "stream"_a, "pool"_a.none())
      .def("is_current", [](const Context& context) { return context.engine()->is_current(); })
      .def(
          "release_memory", [](const Context& context) { context.engine()->release_memory(false); },
          nb::call_guard<nb::gil_scoped_release>());
  nb::class_<GraphArrays>(module, "Graph")
      .def("__init__", &make_graph, "nodes"_a, "edge_index"_a, "weights"_a.none(), "columns"_a = 0,
           "values"_a = nb::none(), "offsets"_a = nb::none(), "indices"_a = nb::none(),
           "protected"_a = nb::none(), "duplicates"_a = nb::none());
  module.def("run_command", &run_command, "words"_a);
  bind_rewire(module);
  bind_results(module);
  bind_tools(module);
  bind_compare(module);
  bind_diagnose(module);
  bind_recommend(module);
  bind_files(module);
}

}  // namespace
}  // namespace goku::python

NB_MODULE(_core, module) {
  module.attr("built_with_cuda") = GOKU_CUDA != 0;
  module.attr("min_weight") = goku::kMinWeight;
  module.attr("version") = GOKU_VERSION;
  goku::python::bind(module);
}
