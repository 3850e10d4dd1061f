#include "grammar.h"

// FlatNode is one node of a tree laid out in preorder.
typedef struct {
  uint32_t start, end; // byte offsets
  int32_t parent;
  int32_t after; // the index that follows its last descendant
  uint16_t symbol; // for an error, the one after the last of the grammar
  uint8_t field;
  uint8_t flags;
} FlatNode;

enum { FLAT_NAMED = 1, FLAT_EXTRA = 2, FLAT_MISSING = 4, FLAT_HAS_ERROR = 8 };
enum { EXIT_OUT_OF_MEMORY = 86 };

// flat_parse returns nodes that stay valid until the next call. It is not reentrant.
FlatNode *flat_parse(Grammar *grammar, const char *source, uint32_t length, uint32_t *count);
