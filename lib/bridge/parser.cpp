// The parsing primitives of syntax.h.
#include "lib/bridge/internal.h"

#include "mlir/Interfaces/FunctionImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace qo;

namespace {

struct Punctuation {
  StringLiteral spelling;
  ParseResult (AsmParser::*accept)();
};
constexpr Punctuation punctuation[] = {
    {"(", &AsmParser::parseOptionalLParen},      {")", &AsmParser::parseOptionalRParen},
    {"[", &AsmParser::parseOptionalLSquare},     {"]", &AsmParser::parseOptionalRSquare},
    {"{", &AsmParser::parseOptionalLBrace},      {"}", &AsmParser::parseOptionalRBrace},
    {"<", &AsmParser::parseOptionalLess},        {">", &AsmParser::parseOptionalGreater},
    {",", &AsmParser::parseOptionalComma},       {":", &AsmParser::parseOptionalColon},
    {"=", &AsmParser::parseOptionalEqual},       {"->", &AsmParser::parseOptionalArrow},
    {"?", &AsmParser::parseOptionalQuestion},    {"*", &AsmParser::parseOptionalStar},
    {"+", &AsmParser::parseOptionalPlus},        {"-", &AsmParser::parseOptionalMinus},
    {"|", &AsmParser::parseOptionalVerticalBar}, {"...", &AsmParser::parseOptionalEllipsis},
};

// Absence is no failure.
bool absentOrParsed(OptionalParseResult result) {
  return !result.has_value() || succeeded(*result);
}

bool storeSizes(qo_parser *p, ArrayRef<int64_t> sizes, qo_dims *out_shape) {
  *out_shape = qo_dims_from(sizes.data(), static_cast<int64_t>(sizes.size()));
  return sizes.size() <= QO_MAX_RANK ||
         qo_parse_error(p, "a shape may have at most %d axes", QO_MAX_RANK);
}

bool parseDimensions(qo_parser *p, bool withTrailingX, qo_dims *out_shape) {
  SmallVector<int64_t> sizes;
  return succeeded(p->parser.parseDimensionList(sizes, /*allowDynamic=*/true, withTrailingX)) &&
         storeSizes(p, sizes, out_shape);
}

} // namespace

MlirContext qo_parser_context(qo_parser *p) { return wrap(p->parser.getContext()); }

qo_arena *qo_parser_arena(qo_parser *p) { return &p->arena; }

bool qo_parse_error(qo_parser *p, const char *format, ...) {
  QO_FORMAT(&p->arena);
  p->parser.emitError(p->parser.getCurrentLocation(), formatted);
  return false;
}

bool qo_parse_error_at_name(qo_parser *p, const char *format, ...) {
  QO_FORMAT(&p->arena);
  p->parser.emitError(p->parser.getNameLoc(), formatted);
  return false;
}

bool qo_accept(qo_parser *p, const char *token) {
  for (const Punctuation &entry : punctuation)
    if (entry.spelling == token) return succeeded((p->parser.*entry.accept)());
  return succeeded(p->parser.parseOptionalKeyword(token));
}

bool qo_accept_keyword(qo_parser *p, const char **out_keyword) {
  StringRef keyword;
  if (p->parser.parseOptionalKeyword(&keyword)) return false;
  *out_keyword = p->arena.copy(keyword);
  return true;
}

bool qo_accept_string(qo_parser *p, MlirStringRef *out_bytes) {
  std::string bytes;
  if (p->parser.parseOptionalString(&bytes)) return false;
  *out_bytes = {p->arena.copy(bytes), bytes.size()};
  return true;
}

bool qo_parse_symbol_name(qo_parser *p, MlirAttribute *out_name) {
  StringAttr name;
  bool parsed = succeeded(p->parser.parseSymbolName(name));
  *out_name = wrap(Attribute(name));
  return parsed;
}

bool qo_parse_int(qo_parser *p, int64_t *out_value) {
  return succeeded(p->parser.parseInteger(*out_value));
}

bool qo_parse_optional_int(qo_parser *p, int64_t *out_value, bool *out_found) {
  OptionalParseResult result = p->parser.parseOptionalInteger(*out_value);
  *out_found = result.has_value();
  return absentOrParsed(result);
}

bool qo_parse_float(qo_parser *p, double *out_value) {
  return succeeded(p->parser.parseFloat(*out_value));
}

// MLIR's parser of shapes takes no sign, so the sizes are read from the text, and its tokens
// skipped.
bool qo_parse_shape(qo_parser *p, qo_dims *out_shape) {
  const char *start = p->parser.getCurrentLocation().getPointer();
  StringRef text(start, strspn(start, "0123456789?x-"));
  if (!text.contains('-')) return parseDimensions(p, false, out_shape);
  SmallVector<int64_t> sizes;
  for (StringRef size : llvm::split(text, 'x'))
    if (sizes.push_back(QO_DYNAMIC); size != "?" && size.getAsInteger(10, sizes.back()))
      return qo_parse_error(p, "expected a shape such as -1x3");
  while (p->parser.getCurrentLocation().getPointer() < text.end()) {
    StringRef keyword;
    APInt number;
    if (p->parser.parseOptionalQuestion() && p->parser.parseOptionalKeyword(&keyword) &&
        p->parser.parseInteger(number))
      return false;
  }
  return storeSizes(p, sizes, out_shape);
}

bool qo_parse_shape_prefix(qo_parser *p, qo_dims *out_shape) {
  return parseDimensions(p, true, out_shape);
}

bool qo_parse_type(qo_parser *p, MlirType *out_type) {
  Type type;
  bool parsed = succeeded(p->parser.parseType(type));
  *out_type = wrap(type);
  return parsed;
}

bool qo_parse_attr(qo_parser *p, MlirType type, MlirAttribute *out_attr) {
  Attribute attr;
  bool parsed = succeeded(p->parser.parseAttribute(attr, unwrap(type)));
  *out_attr = wrap(attr);
  return parsed;
}

bool qo_parse_optional_attr(qo_parser *p, MlirAttribute *out_attr) {
  Attribute attr;
  bool parsed = absentOrParsed(p->parser.parseOptionalAttribute(attr));
  *out_attr = wrap(attr);
  return parsed;
}

const qo_op_def *qo_parser_row(qo_parser *p) { return rowOf(p->state->name); }

MlirLocation qo_parser_loc(qo_parser *p) { return wrap(p->state->location); }

void qo_parser_set_loc(qo_parser *p, MlirLocation loc) { p->state->location = unwrap(loc); }

bool qo_parse_operand_at(qo_parser *p, int64_t position) {
  return succeeded(p->op().parseOperand(
      *p->operands.insert(p->operands.begin() + position, OpAsmParser::UnresolvedOperand{})));
}

bool qo_parse_optional_operand(qo_parser *p, bool *out_found) {
  OpAsmParser::UnresolvedOperand operand;
  OptionalParseResult result = p->op().parseOptionalOperand(operand);
  *out_found = result.has_value();
  if (*out_found) p->operands.push_back(operand);
  return absentOrParsed(result);
}

int64_t qo_parser_waiting_operands(qo_parser *p) {
  return static_cast<int64_t>(p->operands.size());
}

bool qo_parser_resolve(qo_parser *p, qo_types types) {
  if (types.count > qo_parser_waiting_operands(p))
    return qo_parse_error_at_name(p, "has fewer operands than operand types");
  for (auto [operand, type] : llvm::zip(p->operands, unwrapAll(types)))
    if (p->op().resolveOperand(operand, type, p->state->operands)) return false;
  p->operands.erase(p->operands.begin(), p->operands.begin() + types.count);
  return true;
}

void qo_parser_add_results(qo_parser *p, qo_types types) { p->state->addTypes(unwrapAll(types)); }

void qo_parser_set_attr(qo_parser *p, const char *name, MlirAttribute value) {
  if (value.ptr) p->state->attributes.set(name, unwrap(value));
}

MlirAttribute qo_parser_attr(qo_parser *p, const char *name) {
  return wrap(p->state->attributes.get(name));
}

bool qo_parse_attr_dict(qo_parser *p) {
  SMLoc start = p->parser.getCurrentLocation();
  NamedAttrList before = p->state->attributes;
  if (p->parser.parseOptionalAttrDict(p->state->attributes)) return false;
  // Like MLIR's own ops, points at the dictionary, which may stand lines below the op's name.
  for (const qo_inherent_def &def : rows(qo_parser_row(p)->attrs)) {
    MlirAttribute value = qo_parser_attr(p, def.name);
    if (!value.ptr || before.get(def.name) || !def.kind || def.kind->holds(value)) continue;
    p->parser.emitError(start) << "attribute '" << def.name << "' must be " << def.kind->summary
                               << ", but is " << unwrap(value);
    return false;
  }
  return true;
}

bool qo_parse_attr_dict_with_keyword(qo_parser *p) {
  return succeeded(p->parser.parseOptionalAttrDictWithKeyword(p->state->attributes));
}

bool qo_parse_optional_loc(qo_parser *p, MlirLocation *out_loc) {
  std::optional<Location> loc;
  if (p->op().parseOptionalLocationSpecifier(loc)) return false;
  if (loc) *out_loc = wrap(*loc);
  return true;
}

bool qo_parse_argument(qo_parser *p, int64_t position, bool with_type) {
  OpAsmParser::Argument &argument =
      *p->arguments.insert(p->arguments.begin() + position, OpAsmParser::Argument{});
  return succeeded(p->op().parseArgument(argument, with_type, /*allowAttrs=*/with_type));
}

void qo_parser_set_argument_type(qo_parser *p, int64_t position, MlirType type) {
  p->arguments[static_cast<size_t>(position)].type = unwrap(type);
}

MlirRegion qo_parser_add_region(qo_parser *p) { return wrap(p->state->addRegion()); }

bool qo_parse_region(qo_parser *p, MlirRegion *out_region) {
  MlirRegion region = qo_parser_add_region(p);
  if (out_region) *out_region = region;
  return succeeded(p->op().parseRegion(*unwrap(region), p->arguments));
}

bool qo_parse_function(qo_parser *p) {
  Builder &builder = p->parser.getBuilder();
  auto makeType = [](Builder &b, ArrayRef<Type> inputs, ArrayRef<Type> results, auto, auto &) {
    return b.getFunctionType(inputs, results);
  };
  return succeeded(function_interface_impl::parseFunctionOp(
      p->op(), *p->state, /*allowVariadic=*/false, builder.getStringAttr("function_type"), makeType,
      builder.getStringAttr("arg_attrs"), builder.getStringAttr("res_attrs")));
}

bool qo_parse_generic_op(qo_parser *p, MlirBlock block, MlirOperation *out_op) {
  *out_op = wrap(p->op().parseGenericOperation(unwrap(block), unwrap(block)->end()));
  return out_op->ptr;
}

bool qo_parse_op_name(qo_parser *p, const char **out_name) {
  std::optional<OperationName> name = p->op().parseCustomOperationName();
  if (name) *out_name = p->arena.copy(name->getStringRef());
  return name.has_value();
}
