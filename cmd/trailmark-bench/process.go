package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// cost is what a command took.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes
}

func (c cost) String() string {
	return fmt.Sprintf("%.2f s, %d MB (CPU %.2f s)", c.wall.Seconds(), c.peak/1e6, c.cpu.Seconds())
}

func (c cost) against(scan cost) string { return c.compared(scan, "a cold scan") }

func (c cost) compared(base cost, name string) string {
	return fmt.Sprintf("%.2f× the time and %.1f× the memory of %s", c.wall.Seconds()/base.wall.Seconds(), float64(c.peak)/float64(base.peak), name)
}

// repeated returns the medians of several costs.
func repeated(times int, once func() (cost, error)) (cost, error) {
	var walls, cpus []time.Duration
	var peaks []int64
	for range times {
		c, err := once()
		if err != nil {
			return cost{}, err
		}
		walls, cpus, peaks = append(walls, c.wall), append(cpus, c.cpu), append(peaks, c.peak)
	}
	return cost{median(walls), median(cpus), median(peaks)}, nil
}

func measure(cmd *exec.Cmd) (cost, error) {
	var output bytes.Buffer
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return cost{}, err
	}
	done := make(chan error)
	var c cost
	go func() {
		err := cmd.Wait()
		c.wall = time.Since(start)
		done <- err
	}()
	for {
		select {
		case err := <-done:
			if err != nil {
				return c, fmt.Errorf("%s: %w\n%s", cmd, err, output.Bytes())
			}
			c.cpu = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
			return c, nil
		case <-time.After(max(20*time.Millisecond, min(time.Since(start)/25, 200*time.Millisecond))): // a sample costs the command time
			c.peak = max(c.peak, processOf(cmd).memory())
		}
	}
}

// process is a running program's folder in /proc. It may end at any time, and then counts as nothing.
type process string

func processOf(cmd *exec.Cmd) process { return process("/proc/" + strconv.Itoa(cmd.Process.Pid)) }

// read returns the text of each of the process's files that match a pattern.
func (p process) read(pattern string) (texts []string) {
	names, _ := filepath.Glob(filepath.Join(string(p), pattern))
	for _, name := range names {
		if text, err := os.ReadFile(name); err == nil {
			texts = append(texts, string(text))
		}
	}
	return texts
}

// sum adds up the number after a label in those files, of the process and its descendants.
func (p process) sum(pattern, label string) (total int64) {
	for _, text := range p.read(pattern) {
		if _, rest, ok := strings.Cut(text, label); ok {
			var n int64
			_, _ = fmt.Sscan(rest, &n)
			total += n
		}
	}
	for child := range strings.FieldsSeq(strings.Join(p.read("task/*/children"), " ")) {
		total += process("/proc/"+child).sum(pattern, label)
	}
	return total
}

func (p process) memory() int64      { return p.sum("smaps_rollup", "\nPss:") << 10 }
func (p process) cpu() time.Duration { return time.Duration(p.sum("task/*/schedstat", "")) }

func (p process) inotifyInstances() (count int) {
	descriptors, _ := filepath.Glob(filepath.Join(string(p), "fd/*"))
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); target == "anon_inode:inotify" {
			count++
		}
	}
	return count
}

// awaitRest returns once the process uses next to no processor time, or after a limit.
func (p process) awaitRest(limit time.Duration) {
	const pause = 40 * time.Millisecond
	for end := time.Now().Add(limit); time.Now().Before(end); {
		before := p.cpu()
		time.Sleep(min(pause, time.Until(end)))
		if now := p.cpu(); now > 0 && (now-before).Abs() < pause/50 {
			return
		}
	}
}
