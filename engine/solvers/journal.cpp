#include "engine/solvers/journal.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ogive {
namespace {

constexpr double kWorkPerSave = 20;
// A fit's record: its iterations, its passes, and then its point.
constexpr Index kEffortSize = 2;

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Journal::Journal(Records earlier, Save save, double seconds)
    : records_(std::move(earlier)),
      save_(std::move(save)),
      seconds_(seconds),
      due_(now() + seconds) {}

std::string Journal::begin_step() { return outer_ + std::to_string(next_++); }

const Vector* Journal::find(const std::string& step) const {
  const auto found = records_.find(step);
  return found != records_.end() ? &found->second : nullptr;
}

bool Journal::is_due() const { return keeps_records() && now() >= due_; }

void Journal::record(const std::string& step, Vector state) {
  if (!keeps_records()) return;
  records_[step] = std::move(state);
  changed_ = true;
  if (is_due()) flush();
}

void Journal::flush() {
  if (!std::exchange(changed_, false)) return;
  const double began = now();
  save_(records_);
  due_ = now() + std::max(seconds_, kWorkPerSave * (now() - began));
}

Vector Journal::remember(const std::function<Vector(bool&)>& work) {
  const std::string step = begin_step();
  if (const Vector* earlier = find(step)) return *earlier;
  const std::string outer = std::exchange(outer_, step + "/");
  const Index next = std::exchange(next_, 0);
  bool cut_short = false;
  Vector result = work(cut_short);
  if (!cut_short) {
    std::erase_if(records_, [&](const auto& entry) { return entry.first.starts_with(outer_); });
    record(step, result);
  }
  outer_ = outer;
  next_ = next;
  return result;
}

Bookmark::Bookmark(Journal* journal)
    : journal_(journal), step_(journal != nullptr ? journal->begin_step() : "") {}

std::optional<Bookmark::Effort> Bookmark::resume(Vector& x) const {
  const Vector* state = journal_ != nullptr ? journal_->find(step_) : nullptr;
  if (state == nullptr || std::ssize(*state) != kEffortSize + std::ssize(x)) return std::nullopt;
  const auto is_count = [](double value) { return value >= 0 && value <= 0x1p53; };
  if (!is_count((*state)[0]) || !is_count((*state)[1])) return std::nullopt;
  std::copy(state->begin() + kEffortSize, state->end(), x.begin());
  return Effort{static_cast<Index>((*state)[0]), (*state)[1]};
}

void Bookmark::reach(ConstSpan x, Effort effort, bool last) const {
  if (journal_ == nullptr || !(last ? journal_->keeps_records() : journal_->is_due())) return;
  Vector state = {static_cast<double>(effort.iterations), effort.passes};
  state.insert(state.end(), x.begin(), x.end());
  journal_->record(step_, std::move(state));
}

}  // namespace ogive
