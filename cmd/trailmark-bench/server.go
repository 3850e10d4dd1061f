package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// agent speaks MCP to a server on its standard streams.
type agent struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *json.Decoder
}

type row struct {
	ID       string `json:"id"`
	Location struct {
		File string `json:"file_path"`
		Line int    `json:"start_line"`
	} `json:"location"`
}

// start returns an agent once the handshake is done.
func start(s stage) (*agent, error) {
	a := &agent{cmd: s.command(*trailmark, "serve")}
	in, inErr := a.cmd.StdinPipe()
	out, outErr := a.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, a.cmd.Start()); err != nil {
		return nil, err
	}
	a.in, a.out = in, json.NewDecoder(bufio.NewReader(out))
	_, err := a.request("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	return a, err
}

func (a *agent) stop() error { return errors.Join(a.in.Close(), a.cmd.Wait()) }

func (a *agent) request(method, params string) ([]row, error) {
	if _, err := fmt.Fprintf(a.in, `{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`+"\n", method, params); err != nil {
		return nil, err
	}
	var reply struct {
		Error  json.RawMessage
		Result struct {
			IsError           bool
			Content           []struct{ Text string }
			StructuredContent struct{ Result []row }
		}
	}
	if err := a.out.Decode(&reply); err != nil {
		return nil, err
	}
	if reply.Error != nil || reply.Result.IsError {
		return nil, fmt.Errorf("%s %s failed: %s%v", method, params, reply.Error, reply.Result.Content)
	}
	return reply.Result.StructuredContent.Result, nil
}

// call runs a tool with one text argument, and times it.
func (a *agent) call(tool, key, value string) ([]row, time.Duration, error) {
	quoted, _ := json.Marshal(value) // a string always encodes
	begun := time.Now()
	rows, err := a.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":{%q:%s}}`, tool, key, quoted))
	return rows, time.Since(begun), err
}

func (a *agent) memory() int64 { return memory(strconv.Itoa(a.cmd.Process.Pid)) }

// server times what an agent does: open, ask, edit and ask again.
func (b *bench) server() (err error) {
	s, err := b.stage(1)
	if err != nil {
		return err
	}
	begun := time.Now()
	a, err := start(s)
	if err != nil {
		return err
	}
	b.share("start and handshake", time.Since(begun))
	subjects, err := b.session(a, s)
	if err = errors.Join(err, a.stop()); err != nil {
		return err
	}

	// A second server finds the snapshot, once a scan has brought it up to date.
	if _, err := measure(s.command(*trailmark, "scan", s.repo())); err != nil {
		return err
	}
	if a, err = start(s); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, a.stop()) }()
	if _, _, err := a.call("open_repository", "repo_path", s.repo()); err != nil {
		return err
	}
	time.Sleep(b.scan.wall) // an agent reads before it writes
	took, err := edit(a, s, subjects[0])
	b.share("first answer after an edit, reopened", took)
	return err
}

// session returns the functions that it asked about: the most complex, which are real
// code and are spread over the repository.
func (b *bench) session(a *agent, s stage) ([]row, error) {
	if _, _, err := a.call("open_repository", "repo_path", s.repo()); err != nil {
		return nil, err
	}
	subjects, err := a.request("tools/call", `{"name":"complexity_hotspots","arguments":{"threshold":1,"limit":15}}`)
	if err != nil || len(subjects) == 0 {
		return nil, errors.Join(errors.New("found no function to ask about"), err)
	}
	var warm, edited []time.Duration
	for _, subject := range slices.Repeat(subjects, 5) {
		_, took, err := a.call("callers_of", "name", subject.ID)
		if warm = append(warm, took); err != nil {
			return nil, err
		}
	}
	b.share("warm callers_of", median(warm))

	one := a.memory()
	for range 9 {
		if _, _, err := a.call("open_repository", "repo_path", s.repo()); err != nil {
			return nil, err
		}
	}
	b.row("ten sessions", fmt.Sprintf("%d MB", a.memory()/1e6), fmt.Sprintf("%.2f× the memory of one", float64(a.memory())/float64(one)))

	for _, subject := range subjects {
		took, err := edit(a, s, subject)
		if edited = append(edited, took); err != nil {
			return nil, err
		}
	}
	b.share("first answer after an edit, median", median(edited))
	b.share("first answer after an edit, slowest", slices.Max(edited))
	return subjects, nil
}

// edit moves a function down by a line, times the next question, and checks that the move was seen.
func edit(a *agent, s stage, subject row) (time.Duration, error) {
	line := func() (int, error) {
		rows, _, err := a.call("search_nodes", "query", subject.ID)
		if i := slices.IndexFunc(rows, func(r row) bool { return r.ID == subject.ID }); i >= 0 {
			return rows[i].Location.Line, nil
		}
		return 0, errors.Join(fmt.Errorf("%s has gone", subject.ID), err)
	}
	before, lineErr := line()
	path := filepath.Join(s.repo(), subject.Location.File)
	content, readErr := os.ReadFile(path)
	if err := errors.Join(lineErr, readErr, os.WriteFile(path, append([]byte("\n"), content...), 0o666)); err != nil {
		return 0, err
	}
	_, took, askErr := a.call("callers_of", "name", subject.ID)
	after, lineErr := line()
	if err := errors.Join(askErr, lineErr); err != nil || after == before+1 {
		return took, err
	}
	return 0, fmt.Errorf("stale answer: %s moved from line %d, and is given at %d", subject.ID, before, after)
}
