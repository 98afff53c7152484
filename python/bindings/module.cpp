#include "crownhead/probe/tablebase.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

template <class... Details>
void raise_error(const char* name, const std::exception& fault, const Details&... details) {
  // A message may quote a path, which need not be UTF-8.
  const py::object message = py::bytes(fault.what()).attr("decode")("utf-8", "replace");
  const py::object type = py::module_::import("crownhead.errors").attr(name);
  PyErr_SetObject(type.ptr(), type(message, details...).ptr());
}

void translate(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const MissingTable& fault) {
    raise_error("MissingTableError", fault, name_of(fault.table.material), name_of(fault.table.metric));
  } catch (const MissingRuledTable& fault) {
    raise_error("MissingTableError", fault, name_of(fault.table.material), name_of(fault.table.metric));
  } catch (const CorruptTable& fault) {
    raise_error("CorruptTableError", fault);
  } catch (const StorageError& fault) {
    raise_error("StorageError", fault);
  } catch (const std::filesystem::filesystem_error& fault) {
    raise_error("StorageError", fault);
  } catch (const IllegalPosition& fault) {
    raise_error("IllegalPositionError", fault);
  } catch (const IllegalMove& fault) {
    raise_error("IllegalMoveError", fault);
  } catch (const InvalidVariant& fault) {
    raise_error("InvalidVariantError", fault);
  } catch (const LimitExceeded& fault) {
    raise_error("LimitExceededError", fault);
  } catch (const InvalidInput& fault) {
    raise_error("InvalidInputError", fault);
  } catch (const Error& fault) {
    raise_error("Error", fault);
  }
}

}  // namespace
}  // namespace crownhead::python

PYBIND11_MODULE(_core, module) {
  using namespace crownhead;
  pybind11::register_local_exception_translator(python::translate);
  module.attr("version") = CROWNHEAD_VERSION;
  module.def("variant_names", &variant_names);
  module.def("default_folder", [] { return pybind11::bytes(default_folder().string()); });
  python::bind_game(module);
  python::bind_tables(module);
  python::bind_jobs(module);
  python::bind_ruled(module);
}
