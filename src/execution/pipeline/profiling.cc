#include "execution/pipeline/profiling.h"

namespace bennu {
namespace {

struct ThreadClock {
  NodeProfile* node = nullptr;
  std::chrono::steady_clock::time_point since;

  // Starts charging `next`, and returns the node that was being charged until now.
  NodeProfile* switchTo(NodeProfile* next) {
    const auto now = std::chrono::steady_clock::now();
    if (node) node->nanos += std::chrono::nanoseconds(now - since).count();
    since = now;
    return std::exchange(node, next);
  }
};

thread_local ThreadClock threadClock;

const Batch* counted(const Batch* batch, NodeProfile& node) {
  if (batch) node.rows += batch->size;
  return batch;
}

class ProfiledOperator final : public Operator {
 public:
  ProfiledOperator(OperatorPtr inner, NodeProfile& node) : inner_(std::move(inner)), node_(node) {}

  void open() override {
    const ProfileTimer timer(&node_);
    inner_->open();
  }
  const Batch* next() override {
    const ProfileTimer timer(&node_);
    return counted(inner_->next(), node_);
  }
  void close() noexcept override { inner_->close(); }

 private:
  OperatorPtr inner_;
  NodeProfile& node_;
};

class ProfiledReader final : public Source::Reader {
 public:
  ProfiledReader(std::unique_ptr<Reader> inner, NodeProfile& node)
      : inner_(std::move(inner)), node_(node) {}

  bool takeMorsel() override {
    const ProfileTimer timer(&node_);
    return inner_->takeMorsel();
  }
  const Batch* read() override {
    const ProfileTimer timer(&node_);
    return counted(inner_->read(), node_);
  }
  void stop() noexcept override { inner_->stop(); }
  [[nodiscard]] std::size_t rowsExamined() const override { return inner_->rowsExamined(); }

 private:
  std::unique_ptr<Reader> inner_;
  NodeProfile& node_;
};

class ProfiledSource final : public Source {
 public:
  ProfiledSource(std::unique_ptr<Source> inner, NodeProfile& node)
      : inner_(std::move(inner)), node_(node) {}

  void open() override {
    const ProfileTimer timer(&node_);
    inner_->open();
  }
  void close() noexcept override { inner_->close(); }
  [[nodiscard]] std::unique_ptr<Reader> makeReader() override {
    return std::make_unique<ProfiledReader>(inner_->makeReader(), node_);
  }
  [[nodiscard]] bool isParallel() const override { return inner_->isParallel(); }
  void setTopNFilter(const TopNFilter& filter) override { inner_->setTopNFilter(filter); }

 private:
  std::unique_ptr<Source> inner_;
  NodeProfile& node_;
};

class ProfiledStep final : public Step {
 public:
  ProfiledStep(std::unique_ptr<Step> inner, NodeProfile& node)
      : inner_(std::move(inner)), node_(node) {}

  const Batch& apply(const Batch& input) override {
    const ProfileTimer timer(&node_);
    return *counted(&inner_->apply(input), node_);
  }

 private:
  std::unique_ptr<Step> inner_;
  NodeProfile& node_;
};

}  // namespace

ProfileTimer::ProfileTimer(NodeProfile* node) : node_(node) {
  if (node_) outer_ = threadClock.switchTo(node_);
}

ProfileTimer::~ProfileTimer() {
  if (node_) threadClock.switchTo(outer_);
}

NodeProfile* ProfileTimer::current() { return threadClock.node; }

OperatorPtr profiled(OperatorPtr inner, NodeProfile* node) {
  if (!node) return inner;
  return std::make_unique<ProfiledOperator>(std::move(inner), *node);
}

std::unique_ptr<Source> profiled(std::unique_ptr<Source> inner, NodeProfile* node) {
  if (!node) return inner;
  return std::make_unique<ProfiledSource>(std::move(inner), *node);
}

StepMaker profiled(StepMaker inner, NodeProfile* node) {
  if (!node) return inner;
  return
      [inner = std::move(inner), node] { return std::make_unique<ProfiledStep>(inner(), *node); };
}

}  // namespace bennu
