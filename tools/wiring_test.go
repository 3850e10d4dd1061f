package tools_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/trailmark-mcp/trailmark/tools/internal/tooltest"
)

func TestAKeyThatCannotBeComputedIsUnresolvedAndNoGuess(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`-- bus.js --
import { EventEmitter } from 'node:events'
const bus = new EventEmitter()
function resize() {}
bus.on('done', resize)
export function finish() { bus.emit('done') }
export function relay(message) { bus.emit(message.kind) }
class Job extends EventEmitter { end() { this.emit('done') } }
function cleanUp() {}
new Job().on('done', cleanUp)
`)).Files)
	r.Says("callers_of name=resize min_confidence=uncertain", "bus:finish", "[event, inferred]", "2 callers", "the key of 1 call (EventEmitter) could not be computed", "!Job.end")
	r.Says("callers_of name=cleanUp", "Job.end", "!finish")
	r.Says("unresolved_calls name=relay", "unknown_key")
}

func TestAProducerReachesTheConsumerInAnotherRepository(t *testing.T) {
	r := tooltest.Open(t, txtar.Parse([]byte(`-- Billing.java --
import org.springframework.kafka.annotation.KafkaListener;
class Billing {
    @KafkaListener(topics = "readings") void consume(String value) {}
    @KafkaListener(topics = "outages") void decoy(String value) {}
}
`)).Files)
	meter := tooltest.Open(t, txtar.Parse([]byte(`-- Meter.java --
import org.springframework.kafka.core.KafkaTemplate;
class Meter { void report(KafkaTemplate<String, String> kafka) { kafka.send("readings", "1"); } }
`)).Files)
	billing := "@" + filepath.Base(r.Root) + "/"
	r.Ask("open_repository", "repo_path="+meter.Root)
	r.Says("callees_of name=report", "!consume")
	r.Says("callees_of name=report across_sessions=true", billing+"Billing:Billing.consume", "queue", "!decoy")
}
