#include "subject/chronicles.h"

#include "subject/program.h"

namespace dim3viz {

Chronicles::Chronicles(std::shared_ptr<const Recording> source)
    : recording(std::move(source)), launches(launch_events(*recording)) {
  if (recording->modelled) modelled.emplace(*recording->modelled);
  if (recording->measured) measured.emplace(*recording->measured);
}

}  // namespace dim3viz
