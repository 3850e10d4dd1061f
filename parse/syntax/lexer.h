#include <stdint.h>

// lexer_attach gives a new parser a faster way through the characters of source.
void lexer_attach(void *parser, const char *source, uint32_t length);

// The source that was last attached.
extern const uint8_t *lexer_text;
extern uint32_t lexer_length;
