// The last defence against stack overflow. Each limit in limits.h bounds one kind of nesting, but a
// statement may combine several kinds, also through views, and the application chooses the size of
// the stack.
#pragma once

namespace bennu {

// Throws LimitExceeded if the calling thread's stack is nearly exhausted. Recursive functions with
// large frames call it at each level. It does nothing on a stack that is not the thread's own, such
// as a fiber's.
void checkStackDepth();

}  // namespace bennu
