#include "dialects/vhlo/structures.h"

#include "dialects/stablehlo/attrs.h"
#include "dialects/vhlo/ops.h"

enum { MOST_MEMBERS = 9 };

typedef struct {
  const char *name; // Of StableHLO's attribute.
  const qo_attr_def *row;
  // The property for each parameter of the attribute. An op has the structure if it has the first.
  qo_inherent_def members[MOST_MEMBERS + 1];
} structure;

#define INT(name) {name, &qo_i64_kind}
#define LIST(name) {name, &qo_dims_kind}
#define TYPE(name) {name, &qo_type_attr_kind}

static const structure structures[] = {
    {"dot_dimension_numbers",
     &qo_hlo_dot_row,
     {LIST("lhs_batching_dimensions"), LIST("rhs_batching_dimensions"),
      LIST("lhs_contracting_dimensions"), LIST("rhs_contracting_dimensions")}},
    {"dimension_numbers",
     &qo_hlo_conv_row,
     {INT("input_batch_dimension"), INT("input_feature_dimension"),
      LIST("input_spatial_dimensions"), INT("kernel_input_feature_dimension"),
      INT("kernel_output_feature_dimension"), LIST("kernel_spatial_dimensions"),
      INT("output_batch_dimension"), INT("output_feature_dimension"),
      LIST("output_spatial_dimensions")}},
    {"dimension_numbers",
     &qo_hlo_gather_row,
     {LIST("offset_dims"), LIST("collapsed_slice_dims"), LIST("operand_batching_dims"),
      LIST("start_indices_batching_dims"), LIST("start_index_map"), INT("index_vector_dim")}},
    {"scatter_dimension_numbers",
     &qo_hlo_scatter_row,
     {LIST("update_window_dims"), LIST("inserted_window_dims"), LIST("input_batching_dims"),
      LIST("scatter_indices_batching_dims"), LIST("scatter_dims_to_operand_dims"),
      INT("index_vector_dim")}},
    {"channel_handle", &qo_hlo_channel_row, {INT("channel_id"), INT("channel_type")}},
    {"algorithm",
     &qo_hlo_algorithm_row,
     {TYPE("lhs_precision_type"),
      TYPE("rhs_precision_type"),
      TYPE("accumulation_type"),
      INT("lhs_component_count"),
      INT("rhs_component_count"),
      INT("num_primitive_operations"),
      {"allow_imprecise_accumulation", &qo_bool_kind}}},
};

MlirAttribute qo_vhlo_spread_structures(const qo_op_def *row, MlirAttribute attrs) {
  MlirContext context = mlirAttributeGetContext(attrs);
  for (const structure *s = structures; s < structures + QO_COUNT(structures); ++s) {
    MlirAttribute whole = qo_dict_get(attrs, s->name);
    if (qo_attr_row(whole) != s->row || !qo_vhlo_row_with(row, s->members[0].name)) continue;
    attrs = qo_dict_with(context, attrs, s->name, (MlirAttribute){0});
    // Only send and recv keep the type of their channel.
    for (int64_t i = 0; s->members[i].name; ++i)
      if (qo_vhlo_row_with(row, s->members[i].name))
        attrs = qo_dict_with(context, attrs, s->members[i].name, qo_attr_parameter(whole, i));
  }
  return attrs;
}

// Members at their defaults have been dropped, and with all of them the structure is.
static bool is_present(const structure *s, MlirAttribute attrs) {
  for (const qo_inherent_def *member = s->members; member->name; ++member)
    if (!QO_IS_NULL(qo_dict_get(attrs, member->name))) return true;
  return false;
}

static MlirAttribute member_or_zero(const qo_inherent_def *member, MlirAttribute attrs) {
  MlirContext context = mlirAttributeGetContext(attrs);
  MlirAttribute value = qo_dict_get(attrs, member->name);
  if (!QO_IS_NULL(value)) return value;
  return member->kind == &qo_dims_kind ? qo_dims_attr(context, QO_NO_DIMS)
                                       : qo_i64_attr(context, 0);
}

MlirAttribute qo_vhlo_gather_structures(const qo_op_def *row, MlirAttribute attrs,
                                        qo_error *error) {
  MlirContext context = mlirAttributeGetContext(attrs);
  for (const structure *s = structures; s < structures + QO_COUNT(structures); ++s) {
    if (qo_vhlo_row_with(row, s->members[0].name) != row || !is_present(s, attrs)) continue;
    MlirAttribute parameters[MOST_MEMBERS];
    int64_t count = 0;
    for (const qo_inherent_def *member = s->members; member->name; ++member, ++count) {
      parameters[count] = member_or_zero(member, attrs);
      if (!member->kind->holds(parameters[count])) {
        qo_fail(error, "property '%s' must be %s", member->name, member->kind->summary);
        return (MlirAttribute){0};
      }
      attrs = qo_dict_with(context, attrs, member->name, (MlirAttribute){0});
    }
    attrs = qo_dict_with(context, attrs, s->name,
                         qo_custom_attr(context, s->row, parameters, count, (MlirType){0}));
  }
  return attrs;
}
