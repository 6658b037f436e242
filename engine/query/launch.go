package query

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"vitrine/engine"
	"vitrine/engine/data"
	"vitrine/glsl"
)

// softwareLoops is how many rounds of loops llvmpipe lets a thread run, less a margin. It stops them silently.
const softwareLoops = 60_000

// softwareLanes is how many threads llvmpipe runs in step.
const softwareLanes = 8

// maxVariables keeps compiling, which cannot be cancelled, within reason.
const maxVariables = 20_000

// shader is a compiled kernel.
type shader struct {
	program *engine.Program
	pace    engine.Pace
}

// copyOfFile matches "query/wide.glsl#1". A file is included only once, so one that is a template goes by many names.
var copyOfFile = regexp.MustCompile(`"(query/\w+\.glsl)#\d+"`)

func (s *Session) compile(source string) (*shader, error) {
	if known := s.shaders[source]; known != nil {
		return known, nil
	}
	files := map[string]string{"query": source}
	for _, match := range copyOfFile.FindAllStringSubmatch(source+`"query/wide.glsl#0" "query/wide.glsl#1"`, -1) {
		text, err := glsl.Files.ReadFile(match[1])
		if err != nil {
			return nil, err
		}
		files[strings.Trim(match[0], `"`)] = string(text)
	}
	program, err := s.dev.Program(engine.ProgramDesc{Compute: "query", Files: files})
	if err != nil {
		return nil, err
	}
	s.shaders[source] = &shader{program: program}
	return s.shaders[source], nil
}

// launch is a shader with its arguments.
type launch struct {
	*shader
	run      *run
	bindings []binding
	args     engine.Args
}

// prepare compiles a kernel, if it is new, and notes it in the plan. Each of its threads visits rowsEach rows.
func (r *run) prepare(k *kernel, rowsEach int, step string) (*launch, error) {
	if r.dev.Info.Software && rowsEach*(k.loops+1) > softwareLoops {
		return nil, errors.New("the query is too complex to run without a GPU; split it in two")
	}
	if k.names > maxVariables {
		return nil, errors.New("the query is too large to compile; select fewer columns, or use IN for long lists")
	}
	for n, b := range k.bindings {
		k.bindings[n].fetched = r.fetches() && !b.writable && b.store.borrowed == nil
	}
	source := k.source()
	compiled, err := r.compile(source)
	if err != nil {
		return nil, err
	}
	r.plan = append(r.plan, Step{step, source})
	l := &launch{shader: compiled, run: r, bindings: k.bindings, args: engine.Args{"constants": k.constants}}
	if lookups := data.Bytes(slices.Concat(k.spilled(), k.lookups)); len(lookups) > r.bufferBytes() {
		return nil, errors.New("the query's texts and lists are too large for this device")
	} else if len(lookups) > 0 {
		buffer, err := r.scratch(len(lookups))
		if err != nil {
			return nil, err
		}
		if err := buffer.Write(lookups); err != nil {
			return nil, err
		}
		l.args["Lookups"] = buffer
	}
	if slices.Contains(k.includes, statusFile) {
		if l.args["Status"], err = r.statusBuffer(); err != nil {
			return nil, err
		}
	}
	l.aim(linked, 0)
	return l, nil
}

// aim binds, for each store in a role, the chunk that has that row.
func (l *launch) aim(as role, row int) {
	for n, b := range l.bindings {
		if b.role == as {
			l.bindChunk(n, b.store.chunkOf(row))
		}
	}
}

func (l *launch) bindChunk(n int, c chunk) {
	l.args[fmt.Sprint("Store", n)], l.args[fmt.Sprint("chunk", n)] = c.buffer, c.uniform()
	if l.bindings[n].fetched {
		l.args[fmt.Sprint("texels", n)] = c.buffer
	}
	for name, value := range c.args {
		l.args[fmt.Sprint("store", n, "_", name)] = value
	}
}

// dispatch runs the shader on items in bounded pieces, a work group for each perGroup of them.
// It calls between, if that is not nil, ahead of each piece but the first.
func (l *launch) dispatch(items span, perGroup int, between func() error) error {
	dev := l.run.dev
	l.pace.Least, l.pace.Most = perGroup, perGroup*dev.Limits.Groups
	if !dev.Info.Software {
		// No GPU is so slow that a first piece of this size would take long.
		l.pace.Least *= min(max(1<<18/perGroup, 1), dev.Limits.Groups)
	}
	return dev.InPieces(l.run.ctx, &l.pace, items.rows(), func(first, count int) error {
		if first > 0 && between != nil {
			if err := between(); err != nil {
				return err
			}
		}
		l.args["first"], l.args["count"] = items.first+first, count
		defer dev.Flush() // so that the GPU works while the host writes the next shader
		return l.program.Dispatch(engine.Groups(count, perGroup), 1, 1, l.args)
	})
}
