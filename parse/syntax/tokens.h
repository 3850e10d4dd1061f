#include "runtime.h"

typedef struct Tokens Tokens;

// tokens_new makes a language remember what its lexer, and if asked its external scanner, make of short texts.
Tokens *tokens_new(Language *language, bool scanner_too);

// tokens_use says whose tokens the next parse has.
void tokens_use(Tokens *tokens);
