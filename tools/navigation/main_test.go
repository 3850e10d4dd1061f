package navigation_test

import (
	"testing"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestMain(m *testing.M) { tooltest.Main(m) }
