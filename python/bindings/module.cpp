#include <nlohmann/json.hpp>

#include "crownhead/rules/catalogue.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

template <class... Details>
py::object error_named(const char* name, const std::exception& fault, const Details&... details) {
  // A message may quote a path, which need not be UTF-8.
  const py::object message = py::bytes(fault.what()).attr("decode")("utf-8", "replace");
  return py::module_::import("crownhead.errors").attr(name)(message, details...);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
void translate(std::exception_ptr thrown) {
  const py::object error = error_for(thrown);
  PyErr_SetObject(py::type::of(error).ptr(), error.ptr());
}

}  // namespace

py::object error_for(const std::exception_ptr& thrown) {
  try {
    std::rethrow_exception(thrown);
  } catch (const MissingTable& fault) {
    return error_named("MissingTableError", fault, name_of(fault.table.material), name_of(fault.table.metric));
  } catch (const CorruptTable& fault) {
    return error_named("CorruptTableError", fault);
  } catch (const StorageError& fault) {
    return error_named("StorageError", fault);
  } catch (const std::filesystem::filesystem_error& fault) {
    return error_named("StorageError", fault);
  } catch (const IllegalPosition& fault) {
    return error_named("IllegalPositionError", fault);
  } catch (const IllegalMove& fault) {
    return error_named("IllegalMoveError", fault);
  } catch (const InvalidVariant& fault) {
    return error_named("InvalidVariantError", fault);
  } catch (const LimitExceeded& fault) {
    return error_named("LimitExceededError", fault);
  } catch (const InvalidInput& fault) {
    return error_named("InvalidInputError", fault);
  } catch (const Error& fault) {
    return error_named("Error", fault);
  }
}

}  // namespace crownhead::python

PYBIND11_MODULE(_core, module) {
  using namespace crownhead;
  pybind11::register_local_exception_translator(python::translate);
  module.attr("version") = CROWNHEAD_VERSION;
  module.def("variant_names", &variant_names);
  module.def("default_folder", [] { return pybind11::bytes(default_folder().string()); });
  python::bind_game(module);
  python::bind_jobs(module);
  python::bind_tables(module);
  python::bind_scans(module);
  python::bind_checks(module);
}
