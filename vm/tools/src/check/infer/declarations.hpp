// What a script declares outside its functions: constants, the state, settings and assets.
#pragma once

#include "check/infer/context.hpp"

namespace afterglow::vm::check {

// constants.cpp

/// Works out an expression that must be a constant. Reports one that is not, and gives unknown.
Value constant_value(Inference& inference, const Source& source, std::string_view what);
/// Tries a top-level `inline`, and keeps the result in its holder.
void probe_inline(Context& context, const Symbol& symbol);
/// That result. Nothing if it is defined in terms of itself.
std::optional<Value> inline_value(Inference& inference, const Symbol& symbol);
/// Unknown if it has none.
Value default_value(Inference& inference, const syntax::Storage& parameter);
/// Fills in Program::constants.
void list_constants(Inference& inference);

// storage.cpp

/// Lists the variables, arrays and pools in the layout. Their sizes are worked out when asked for.
void declare_storage(Inference& inference);
const Array& sized_array(Inference& inference, std::uint32_t index);
const Pool& sized_pool(Inference& inference, std::uint32_t index);
/// Works out all sizes and initial values.
void fill_storage(Inference& inference);

// assets.cpp

/// Gives each scene and asset the number that its name stands for.
void number_scenes(Inference& inference);
void number_assets(Inference& inference);
void apply_settings(Inference& inference);
void fill_assets(Inference& inference);

} // namespace afterglow::vm::check
