// A workload in the shape of TPC-B. Each transaction changes the balances of an account, a teller
// and a branch, reads the account's balance, and adds a row to a history.
#pragma once

#include <cstdint>

#include "harness/suite.h"

namespace bench::transactions {

// Times `transfers` transactions in each round, shared among `threads` connections. A transaction
// that fails is not retried, so it fails the benchmark.
void measureTransfers(benchmark::State& state, Scoreboard& scores, DataDirectory& data,
                      std::int64_t accounts, std::int64_t transfers, int threads);

}  // namespace bench::transactions
