#include <stdint.h>

// FlatNode is one node of a tree laid out in preorder.
typedef struct {
  uint32_t start, end; // byte offsets
  int32_t parent;
  int32_t after; // the index that follows its last descendant
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} FlatNode;

enum { FLAT_NAMED = 1, FLAT_EXTRA = 2, FLAT_MISSING = 4, FLAT_HAS_ERROR = 8 };
enum { EXIT_OUT_OF_MEMORY = 86 };

// flat_parse returns nodes that stay valid until the next call. It is not reentrant.
FlatNode *flat_parse(const void *language, const char *source, uint32_t length, uint32_t *count);

// flat_downgrade returns a copy of an ABI 15 language that an ABI 14 runtime can load.
const void *flat_downgrade(const void *language);

uint32_t ts_language_version(const void *language);
uint32_t ts_language_symbol_count(const void *language);
const char *ts_language_symbol_name(const void *language, uint16_t symbol);
uint32_t ts_language_field_count(const void *language);
const char *ts_language_field_name_for_id(const void *language, uint16_t field);
