package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// across asks one library for its callers in few and in many services, which it writes itself.
func (b *bench) across() error {
	if !b.wants("across") {
		return nil
	}
	const few, many = 20, 200
	small, smallErr := b.medianAcross(few)
	large, largeErr := b.medianAcross(many)
	if err := errors.Join(smallErr, largeErr); err != nil {
		return err
	}
	for i, question := range []string{"first question", "warm", "edit of a service", "edit of the library"} {
		b.row(fmt.Sprintf("across %d and %d: %s", few, many, question), brief(small.times[i])+", "+brief(large.times[i]),
			fmt.Sprintf("%.1f× the time", large.times[i].Seconds()/small.times[i].Seconds()))
	}
	b.row(fmt.Sprintf("inotify instances, with %d open", many), fmt.Sprint(large.instances), "")
	return nil
}

type crossing struct {
	times     [4]time.Duration
	instances int
}

// medianAcross asks in a new server for each run, since a server has only one first question.
func (b *bench) medianAcross(repositories int) (c crossing, err error) {
	var times [len(c.times)][]time.Duration
	for run := range *runs {
		if c, err = b.askAcross(repositories, run); err != nil {
			return c, err
		}
		for i, took := range c.times {
			times[i] = append(times[i], took)
		}
	}
	for i := range times {
		c.times[i] = median(times[i])
	}
	return c, nil
}

func (b *bench) askAcross(repositories, run int) (c crossing, err error) {
	s := b.newStage(fmt.Sprint("across", repositories, "-", run))
	folders, err := writeSystem(s.repo, repositories)
	if err != nil {
		return c, err
	}
	err = s.serve(func(a *agent) error {
		for _, folder := range folders {
			if _, err := a.open(folder); err != nil {
				return err
			}
		}
		a.awaitRest(10 * time.Second)
		c.instances = a.inotifyInstances()
		var failures []error
		ask := func(callers int) time.Duration {
			got, err := a.call("callers_of", arguments{Name: "Shared", AcrossOpen: true})
			if err == nil && got.Total != callers {
				err = fmt.Errorf("across %d repositories Shared has %d callers, not %d", repositories, got.Total, callers)
			}
			failures = append(failures, err)
			return got.took
		}
		c.times[0] = ask(repositories - 1)
		var warm, edited, libraryEdited []time.Duration
		for range 20 {
			warm = append(warm, ask(repositories-1))
		}
		for i, folder := range folders[:5] {
			path := filepath.Join(folder, "main.go")
			failures = append(failures, os.WriteFile(path, []byte(serviceMain(i, repositories-1)+"\nfunc added() { library.Shared(2) }\n"), 0o666))
			edited = append(edited, ask(repositories+i))
		}
		for i := range 5 {
			text := strings.Replace(libraryText, "return", fmt.Sprintf("step0x%d(n)\n\treturn", i+1), 1)
			failures = append(failures, os.WriteFile(filepath.Join(folders[repositories-1], "library.go"), []byte(text), 0o666))
			libraryEdited = append(libraryEdited, ask(repositories+4))
		}
		c.times[1], c.times[2], c.times[3] = median(warm), median(edited), median(libraryEdited)
		return errors.Join(failures...)
	})
	return c, err
}

const libraryText = `package library

type Job interface{ Run() }

func Start(j Job) { j.Run() }

func Shared(n int) int {
	return step0x0(n)
}
`

// writeSystem writes Go services that each import a library, implement its interface, and send a
// request to the next. It returns their folders, and last the library's.
func writeSystem(root string, repositories int) (folders []string, err error) {
	for i := range repositories {
		name, pkg := fmt.Sprint("service", i), "main"
		files := map[string]string{"main.go": serviceMain(i, repositories-1)}
		if i == repositories-1 {
			name, pkg = "library", "library"
			files = map[string]string{"library.go": libraryText}
		}
		files["go.mod"] = "module example.com/" + name + "\n"
		for part := range 10 {
			var text strings.Builder
			fmt.Fprintf(&text, "package %s\n", pkg)
			for step := range 20 {
				fmt.Fprintf(&text, "\nfunc step%dx%d(n int) int {\n\tif n > 0 {\n\t\treturn step%dx%d(n - 1)\n\t}\n\treturn n\n}\n", part, step, (part+1)%10, (step+part)%20)
			}
			files[fmt.Sprintf("part%d.go", part)] = text.String()
		}
		folder := filepath.Join(root, name)
		folders, err = append(folders, folder), errors.Join(err, os.MkdirAll(folder, 0o777))
		for file, text := range files {
			err = errors.Join(err, os.WriteFile(filepath.Join(folder, file), []byte(text), 0o666))
		}
	}
	return folders, err
}

func serviceMain(i, services int) string {
	return fmt.Sprintf(`package main

import (
	"net/http"

	"example.com/library"
)

type job struct{}

func (job) Run() {}

func handle(w http.ResponseWriter, r *http.Request) {
	library.Start(job{})
	library.Shared(step0x0(1))
	http.Get("http://next/service%d/jobs")
}

func main() { http.HandleFunc("/service%d/jobs", handle) }
`, (i+1)%services, i)
}
