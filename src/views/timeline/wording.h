#pragma once

// What a timeline says in words.

#include "views/timeline/sight.h"

namespace dim3viz::timeline {

/// "Stream 2", "Copy engine in". A `brief` one fits beside another figure.
std::string row_name(const charted::Rows& rows, std::size_t row, bool brief = false);

/// "for the H100", "by CUPTI, on the H100": what follows "Modelled" or "Measured".
std::string provenance(const Activity& activity);

/// "4 chunks in 4 streams, pinned memory"
std::string pipeline_words(const Pipeline& pipeline);

/// The name of the innermost operator behind a span, or "".
std::string operator_name(const Account& account, std::uint32_t span);

/// "gemm: 40.5 µs in stream 7, measured."
std::string span_headline(const Account& account, std::uint32_t span);

/// Sentences on its launch or its size, its operator, and what it waits for.
std::string span_details(const Account& account, std::uint32_t span);

/// The two spans are called A and B.
std::string hindrance_sentence(const Account& account, const charted::Hindrance& hindrance);
std::string race_sentence(const Account& account, const timed::Race& race);

/// What the critical path is made of. Empty if there is none.
std::string path_sentence(const Chronicle& chronicle);

/// "37%", of the time from the start of the GPU's work to its end.
std::string path_share(const Chronicle& chronicle, std::initializer_list<Sort> sorts);

}  // namespace dim3viz::timeline
