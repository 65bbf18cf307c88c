#pragma once

// The parts of the grammar that occur both inside and outside functions.

#include "ptx/tokens.h"

namespace dim3viz::ptx {

/// The space that the next token names, if it names one.
std::optional<Space> peek_space(const Tokens& tokens);

/// The space, alignment and type at the start of a declaration.
Variable read_attributes(Tokens& tokens);

/// One name of a declaration, with its dimensions and initial values.
Variable read_declarator(Tokens& tokens, Variable attributes);

/// A number, or a name with an optional offset. Names come back as symbols.
Operand read_term(Tokens& tokens);

}  // namespace dim3viz::ptx
