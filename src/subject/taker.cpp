#include "subject/taker.h"

#include "scene/animation.h"
#include "subject/explanation.h"
#include "subject/verdict.h"

namespace dim3viz {
namespace {

BindingQuestion binding_question(const Subject& subject, std::shared_ptr<const FeedData> data) {
  const KernelCall& call = subject.scene.kernel.call;
  return {subject.code, call.name, std::move(data), call.arguments};
}

bool wants_gpu(const Taker& taker) {
  const Scene& scene = taker.subject.scene;
  const auto& binding = taker.subject.binding;
  return taker.pace == Pace::live && scene.kernel.live && binding && binding->data->volume &&
         needs_of(scene).volume && scene.beside.empty() && scene.kernel.reference.empty() &&
         (scene.kernel.trusted || scene.kernel.source.file.empty());
}

bool take_iterated(Taker& taker, RunQuestion first) {
  Subject& subject = taker.subject;
  const bool in_window = taker.pace != Pace::thorough;
  // There, this run only settles the arguments. Each step is checked as it is played.
  first.hurry = first.glance = in_window;
  if (needs_of(subject.scene).volume && first.binding && first.binding->takes_one_colour())
    first.colour = 0;
  std::shared_ptr<const KernelRun> run;
  return taker.take(first, run) &&
         taker.take(IterationQuestion{run, subject.scene.kernel.call.swaps, in_window},
                    subject.iterated);
}

/// The buffers on the GPU last while the launch is dragged, so they are made for the launch that
/// the kernel starts with. Each shape is then only checked.
bool take_for_gpu(Taker& taker) {
  Subject& subject = taker.subject;
  RunQuestion first = first_step(run_question(subject, subject.launch));
  const auto data = std::static_pointer_cast<const FeedData>(subject.binding->data);
  if (!taker.take(binding_question(subject, data), first.binding)) return false;
  first.launch = first.binding->launch;
  first.launch.opt_in = subject.launch.opt_in;
  if (!take_iterated(taker, first)) return false;
  const std::string& buffer = subject.scene.kernel.buffer;
  return !can_run_live(*subject.iterated, buffer) ||
         taker.take(ShapeQuestion{subject.iterated, subject.launch, buffer}, subject.checked);
}

}  // namespace

bool take_binding_of(Taker& taker) {
  Subject& subject = taker.subject;
  Scene& scene = subject.scene;
  const auto feed = feed_question(scene);
  std::shared_ptr<const FeedData> data;
  if (!feed) return true;
  if (!taker.take(*feed, data)) return false;
  if (data->count() == 0) return true;
  BindingQuestion question = binding_question(subject, data);
  std::shared_ptr<const Binding> binding;
  if (scene.kernel.own_launch) {
    if (!taker.take(question, binding)) return false;
    if (!binding->follows) return true;
    scene.kernel.own_launch = false;
    scene.auto_grid = true;
    scene.launch.block = binding->launch.block;
    if (scene.launch.shared == 0) scene.launch.shared = binding->launch.shared;
    // The window plays from the start, rather than keep the user waiting for the last step.
    if (taker.pace != Pace::thorough && needs_of(scene).volume && scene.time >= 1 &&
        !scene.kernel.step && scene.kernel.call.steps() > 1)
      scene.time = 0;
  }
  question.block = scene.launch.block;
  question.shared = scene.launch.shared;
  if (!taker.take(question, binding)) return false;
  if (binding->follows) subject.binding = binding;
  return true;
}

bool take_steps(Taker& taker) {
  Subject& subject = taker.subject;
  Scene& scene = subject.scene;
  if (taker.pace != Pace::thorough && scene.time == 0 && !scene.kernel.step) {
    subject.has_just_started = true;
    scene.kernel.step = 0;
    scene.time = 1;
  }
  if (wants_gpu(taker) && !take_for_gpu(taker)) return false;
  if (!subject.checked && !take_iterated(taker, first_step(run_question(subject, subject.launch))))
    return false;
  const Iteration& iteration = subject.iterated->iteration();
  if (scene.kernel.call.steps() > 1 && !iteration.obstacle().empty() &&
      iteration.launches().back().ran())
    throw std::invalid_argument("--repeat: " + iteration.obstacle());
  return true;
}

bool take_result(Taker& taker) {
  Subject& subject = taker.subject;
  const Scene& scene = subject.scene;
  subject.run = subject.iterated->firsts.front();
  const unsigned step = subject.checked ? 0 : Track{scene.kernel.call.steps()}.position(scene);
  if (!taker.take(ResultQuestion{subject.iterated, step, scene.kernel.buffer}, subject.result))
    return false;
  subject.volume = subject.result->volume;
  if (subject.checked || (!scene.element && !scene.selected)) return true;
  if (!taker.take(ExplanationQuestion{subject.result, scene.element, subject.selected},
                  subject.explanation))
    return false;
  if (scene.element) subject.selected = subject.explanation->writer;
  return true;
}

std::vector<Finding> findings_of_steps(const Subject& subject) {
  if (subject.checked) return subject.checked->findings;
  std::vector<Finding> findings = findings_of(*subject.run, {});
  const std::size_t of_first = findings.size();
  for (const Finding& finding : subject.result->findings) {
    const bool is_known =
        std::ranges::any_of(std::span(findings).first(of_first), [&](const Finding& each) {
          return each.code == finding.code && each.line == finding.line;
        });
    if (!is_known) findings.push_back(finding);
  }
  return findings;
}

}  // namespace dim3viz
