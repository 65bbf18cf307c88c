#include "compile/user_files.h"
#include "program/program.h"

namespace dim3viz {

bool has_main(const std::filesystem::path& file) try {
  const std::string text = cu::read_text(file);
  const std::vector<cu::Token> tokens = cu::lex(text);
  // The two sides of an #if may leave brackets unpaired, so this looks only at the neighbours.
  for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
    if (tokens[i] != "main" || tokens[i + 1] != "(") continue;
    std::size_t end = i + 1;
    while (end < tokens.size() && tokens[end] != ")") ++end;
    if (tokens[i - 1].kind == cu::Token::word && cu::at(tokens, end + 1).is_any({"{", "try", "->"}))
      return true;
  }
  return false;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace dim3viz
