// lexer_attach gives a new parser a faster way through the characters of source.
void lexer_attach(void *parser, const char *source, unsigned length);
