package engine

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"modernc.org/quickjs"
)

var (
	//go:embed host.js
	hostScript string
	//go:embed losses.js
	lossesScript string
	//go:embed bridge.js
	bridgeScript string
)

const memoryLimit = 512 << 20

// machine is a VM with Mermaid loaded. It serves one caller at a time.
type machine struct{ vm *quickjs.VM }

// reply is what bridge.js answers.
type reply struct {
	Verdict
	Mend    *Mend  `json:"mend"`
	SVG     string `json:"svg"`
	Failure string `json:"failure"` // the engine's own trouble, rather than the diagram's
}

func start(script []byte) (*machine, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return nil, err
	}
	m := &machine{vm}
	if err := m.load(script); err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *machine) load(script []byte) error {
	m.vm.SetMemoryLimit(memoryLimit)
	if err := m.eval(hostScript); err != nil {
		return err
	}
	bytecode, err := compiled(m.vm, script)
	if err != nil {
		return err
	}
	result, err := m.vm.EvalBytecodeValue(bytecode)
	if err != nil {
		return err
	}
	result.Free()
	return m.eval(fmt.Sprintf("%s\n%s\nconfigure(%d, %d);", lossesScript, bridgeScript, MaxCharacters, MaxEdges))
}

func (m *machine) eval(script string) error {
	result, err := m.vm.EvalValue(script, quickjs.EvalGlobal)
	if err == nil {
		result.Free()
	}
	return err
}

// check parses code, and draws it if asked. After an error the machine can only be closed.
func (m *machine) check(ctx context.Context, code string, draw bool) (r reply, err error) {
	finished := make(chan struct{})
	defer close(finished)
	defer context.AfterFunc(ctx, func() { m.interruptUntil(finished) })()
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("the Mermaid engine panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%v", cause)
		}
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if err != nil {
			err = fmt.Errorf("the Mermaid engine failed on this diagram (%w); simplify or split it", err)
		}
	}()

	if _, err := m.vm.Call("begin", code, draw); err != nil {
		return r, err
	}
	if _, err := m.vm.ExecutePendingJobs(); err != nil {
		return r, err
	}
	outcome, err := m.vm.Eval("outcome", quickjs.EvalGlobal)
	if err != nil {
		return r, err
	}
	text, _ := outcome.(string)
	if text == "" {
		return r, errors.New("it gave no answer")
	}
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		return r, err
	}
	if r.Failure != "" {
		return r, errors.New(r.Failure)
	}
	r.Valid, r.Verdict.Mend = len(r.Errors) == 0, r.Mend
	return r, nil
}

// interruptUntil repeats its request, since one that falls between two calls into the VM is lost.
func (m *machine) interruptUntil(finished <-chan struct{}) {
	for {
		m.vm.Interrupt()
		select {
		case <-finished:
			return
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (m *machine) close() { _ = m.vm.Close() }
