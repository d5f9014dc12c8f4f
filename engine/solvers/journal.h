// The progress of a long job, in a form from which a later run of the same job can go on.
//
// A job is a sequence of steps, and a step may hold steps of its own. Each is named by its place,
// such as "2/7" for the eighth fit of the third fold, which is the same in every run.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "engine/runtime/buffer.h"

namespace ogive {

class Journal {
 public:
  using Records = std::map<std::string, Vector>;
  using Save = std::function<void(const Records&)>;

  /// `save` is called about every `seconds`; less often if that would take over a twentieth of the
  /// time. Every rank has a journal with the same `earlier` records, but only one has a `save`.
  Journal(Records earlier, Save save, double seconds);

  /// Names the next step.
  std::string begin_step();
  /// What an earlier run recorded for a step, or null.
  [[nodiscard]] const Vector* find(const std::string& step) const;
  [[nodiscard]] bool keeps_records() const { return static_cast<bool>(save_); }
  [[nodiscard]] bool is_due() const;
  void record(const std::string& step, Vector state);
  /// Saves now, if anything has changed.
  void flush();

  /// A step that returns numbers: an earlier run's if there are any, and otherwise `work`'s. Those
  /// replace the records of its own steps, unless it says that more time would have changed them.
  Vector remember(const std::function<Vector(bool& cut_short)>& work);

 private:
  Records records_;
  Save save_;
  double seconds_;
  double due_;
  bool changed_ = false;
  std::string outer_;
  Index next_ = 0;
};

/// One fit's step in a journal, which may be null.
class Bookmark {
 public:
  struct Effort {
    Index iterations = 0;
    double passes = 0;
  };

  explicit Bookmark(Journal* journal);

  /// Replaces `x` with the point that an earlier run reached, if there is one.
  std::optional<Effort> resume(Vector& x) const;
  /// `last` records the point even if no save is due.
  void reach(ConstSpan x, Effort effort, bool last) const;

 private:
  Journal* journal_;
  std::string step_;
};

}  // namespace ogive
