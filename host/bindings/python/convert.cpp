#include "host/bindings/python/convert.hpp"

#include "host/bindings/python/errors.hpp"

namespace polyhive::python {
namespace {

/// A request in JSON has the same limit. It also stops an object that holds itself.
constexpr int max_depth = 64;

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

bool is_a(nb::handle value, const char* abstract_class) {
  return nb::isinstance(value, nb::module_::import_("collections.abc").attr(abstract_class));
}

bool is_integer(nb::handle value) { return PyIndex_Check(value.ptr()) != 0 && !PyBool_Check(value.ptr()); }

std::string content_of(nb::handle bytes) {
  return {PyBytes_AsString(bytes.ptr()), static_cast<std::size_t>(PyBytes_Size(bytes.ptr()))};
}

}  // namespace

Argument::Argument(nb::handle value, const Argument& parent, std::string_view name, nb::handle key)
    : value_(nb::borrow(value)), name_(name), key_(nb::borrow(key)), parent_(&parent), depth_(parent.depth_ + 1) {
  if (depth_ > max_depth)
    raise({ErrorCode::limit_exceeded, "the request nests more than " + std::to_string(max_depth) + " deep"});
}

bool Argument::boolean() const {
  if (!PyBool_Check(value_.ptr())) mistyped("bool");
  return value_.ptr() == Py_True;
}

std::int64_t Argument::integer(std::int64_t lowest, std::int64_t highest) const {
  if (!is_integer(value_)) mistyped("int");
  int overflow = 0;
  const std::int64_t number = PyLong_AsLongLongAndOverflow(checked(PyNumber_Index(value_.ptr())).ptr(), &overflow);
  if (overflow != 0 || number < lowest || number > highest)
    refuse("must be from " + std::to_string(lowest) + " to " + std::to_string(highest));
  return number;
}

double Argument::floating() const {
  if (!PyFloat_Check(value_.ptr()) && !is_integer(value_)) mistyped("float");
  return PyFloat_AsDouble(checked(PyNumber_Float(value_.ptr())).ptr());
}

std::string Argument::text() const {
  if (!PyUnicode_Check(value_.ptr())) mistyped("str");
  PyObject* encoded = PyUnicode_AsEncodedString(value_.ptr(), "utf-8", "surrogateescape");
  if (encoded == nullptr && PyErr_ExceptionMatches(PyExc_UnicodeEncodeError) != 0) {
    PyErr_Clear();
    refuse("has a lone surrogate that stands for no byte");
  }
  return content_of(checked(encoded));
}

std::string Argument::bytes() const {
  if (!PyBytes_Check(value_.ptr())) mistyped("bytes");
  return content_of(value_);
}

int Argument::choice(std::string_view names) const {
  if (is_integer(value_))
    return static_cast<int>(integer(std::numeric_limits<int>::min(), std::numeric_limits<int>::max()));
  const std::string chosen = text();
  std::string_view left = names;
  for (int index = 0; !left.empty(); ++index) {
    if (detail::take_name(left) == chosen) return index;
  }
  detail::take_name(names);
  refuse("must be one of " + std::string(names));
}

std::vector<Argument> Argument::items() const {
  PyObject* value = value_.ptr();
  const bool is_string = PyUnicode_Check(value) || PyBytes_Check(value);
  if (!PyList_Check(value) && !PyTuple_Check(value) && (is_string || !is_a(value_, "Sequence"))) mistyped("a list");
  std::vector<Argument> items;
  for (const nb::handle item : value_) items.push_back({item, *this, {}, nb::int_(items.size())});
  return items;
}

std::vector<std::pair<Argument, Argument>> Argument::entries() const {
  if (!PyDict_Check(value_.ptr()) && !is_a(value_, "Mapping")) mistyped("a dict");
  std::vector<std::pair<Argument, Argument>> entries;
  for (const nb::handle key : value_) {
    entries.emplace_back(Argument(key, *this, "keys()", {}), Argument(nb::object(value_[key]), *this, {}, key));
  }
  return entries;
}

void Argument::expect_instance(nb::handle type) const {
  if (!nb::isinstance(value_, type)) mistyped(nb::type_name(type).c_str());
}

Argument Argument::field(nb::handle key, std::string_view name) const {
  return {nb::getattr(value_, key), *this, name, {}};
}

std::string Argument::path() const {
  if (parent_ == nullptr) return std::string(name_);
  if (key_.is_valid()) return parent_->path() + '[' + nb::repr(key_).c_str() + ']';
  return parent_->path() + '.' + std::string(name_);
}

void Argument::mistyped(std::string_view expected) const {
  throw nb::type_error(
      (path() + " must be " + std::string(expected) + ", not " + nb::inst_name(value_).c_str()).c_str());
}

void Argument::refuse(const std::string& reason) const { raise({ErrorCode::invalid_argument, path() + ' ' + reason}); }

const ModelClass* ModelClass::find(const std::string& name, std::string_view field_names) {
  auto found = std::make_unique<ModelClass>();
  found->type = nb::getattr(nb::module_::import_("polyhive.model"), name.c_str()).release();
  while (!field_names.empty()) {
    const std::string key(detail::take_name(field_names));
    found->keys.push_back(checked(PyUnicode_InternFromString(key.c_str())).release());
  }
  return found.release();
}

nb::object ModelClass::allocate() const {
  return checked(PyType_GenericNew(reinterpret_cast<PyTypeObject*>(type.ptr()), nullptr, nullptr));
}

nb::object text_to_python(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the size is given.
  return checked(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
}

}  // namespace polyhive::python
