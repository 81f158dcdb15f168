#include "engine/monitoring/activity.h"

#include <algorithm>
#include <utility>

#include "engine/monitoring/monitor.h"

namespace bennu {

void Counters::add(const Counters& other) {
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    for (const auto member : {&OfKind::statements, &OfKind::errors, &OfKind::rows, &OfKind::nanos})
      (kinds[kind].*member).add((other.kinds[kind].*member).get());
    for (std::size_t i = 0; i < kinds[kind].buckets.size(); ++i)
      kinds[kind].buckets[i].add(other.kinds[kind].buckets[i].get());
  }
  for (const auto member :
       {&Counters::commits, &Counters::conflicts, &Counters::planHits, &Counters::planMisses})
    (this->*member).add((other.*member).get());
}

Activity::Activity(Monitor& monitor, std::string tenant)
    : monitor_(monitor), tenant_(std::move(tenant)), id_(monitor.nextId()) {
  monitor.add(*this);
}

Activity::~Activity() { monitor_.remove(*this); }

void StatementTrace::start(Activity& activity, std::shared_ptr<const std::string> sql,
                           StatementKind kind, const ProgressMeter& progress) {
  if (!activity.monitor_.isEnabled()) return;
  sql_ = std::move(sql);
  kind_ = kind;
  progress_ = &progress;
  started_ = resumed_ = Clock::now();
  isPaused_ = false;
  busy_ = {};
  times_ = {};
  rows_ = 0;
  const std::scoped_lock lock(activity.mutex_);
  activity.running_.push_back(this);
  activity_ = &activity;
}

void StatementTrace::finish(int errorCode, std::size_t statements) noexcept {
  if (!isRunning()) return;
  pause();
  Activity& activity = *std::exchange(activity_, nullptr);
  {
    const std::scoped_lock lock(activity.mutex_);
    std::erase(activity.running_, this);
  }
  const Clock::duration total = times_.parsing + busy_;
  Counters::OfKind& counters = activity.counters_.kinds[static_cast<std::size_t>(kind_)];
  counters.statements.add(statements);
  counters.errors.add(errorCode != 0);
  counters.rows.add(rows_);
  counters.nanos.add(std::chrono::nanoseconds(total).count());
  const auto* bound = std::ranges::find_if(Counters::bucketMicros, [&](std::int64_t micros) {
    return total <= std::chrono::microseconds(micros);
  });
  counters.buckets[bound - Counters::bucketMicros.begin()].add();
  if (total >= activity.monitor_.slowTime()) activity.monitor_.logSlow(activity, *this, errorCode);
}

}  // namespace bennu
