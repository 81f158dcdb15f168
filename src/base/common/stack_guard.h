// The last defence of a thread's stack. Each limit in limits.h bounds one kind of nesting, but a
// statement may stack several, through views too, and the caller chooses the size of the stack.
#pragma once

namespace bennu {

// Throws 9002 if the calling thread's stack is nearly used up. Each step of a recursion with large
// frames calls it. It does nothing on a stack that is not the thread's own, such as a fiber's.
void checkStackDepth();

}  // namespace bennu
