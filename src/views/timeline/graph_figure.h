#pragma once

#include "views/parts/page.h"
#include "views/timeline/sight.h"

namespace dim3viz::timeline {

/// The launch that the selection belongs to, or else the first that is in sight, or else the last
/// before that. Null if the account has none.
const charted::GraphRun* graph_in_sight(const Sight& sight, const Account& account);

/// Its nodes and edges, under a line that says whose they are. Of a large graph, it draws as many
/// nodes as can be read, among them the selected one.
void add_graph(Page& page, const Box& area, const std::shared_ptr<const Sight>& sight,
               const Account& account, const charted::GraphRun& graph, bool clickable);

}  // namespace dim3viz::timeline
