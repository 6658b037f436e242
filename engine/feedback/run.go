package feedback

import (
	"context"
	"fmt"
	"maps"
	"math"

	"vitrine/engine"
)

// Run replaces the values named in changes, which may be nil, and runs the stage in bounded pieces.
//
// Giving an *Array for an output's name sends the output there. That array may also be one of the
// stage's inputs or textures: the body then reads what it held before the run.
func (s *Stage) Run(ctx context.Context, changes Vars) error {
	if err := s.change(changes); err != nil {
		return err
	}
	vertices, err := s.count(asVertex, s.Vertices)
	if err != nil {
		return err
	}
	instances, err := s.count(asInstance, s.Instances)
	if err != nil {
		return err
	}
	run := run{Stage: s, vertices: vertices, args: engine.Args(maps.Clone(s.values)), outputs: map[string]*Array{}}
	if err := run.prepare(vertices * instances); err != nil {
		return err
	}
	limits := s.dev.Limits
	s.pace.Most = max(min(limits.BufferBytes/engine.Vec4.Bytes()-s.alignment(), limits.Groups*limits.Groups*groupSize, 1<<28), 1)
	s.pace.Least = min(s.pace.Least, s.pace.Most)
	if err := s.dev.InPieces(ctx, &s.pace, vertices*instances, run.items); err != nil {
		return err
	}
	for name, written := range run.outputs {
		if array := s.array(name); array != written {
			*array, *written = *written, *array
		}
	}
	return nil
}

func (s *Stage) change(changes Vars) error {
	for _, p := range s.ports {
		// The engine converts a uniform's numbers, and checks their count.
		if value, changed := changes[p.name]; changed && p.role != asUniform && p.role.typeOf(value) != p.kind {
			return fmt.Errorf("%s: %q is a %s, and its new value (%T) is not", s.name, p.name, p.kind, value)
		}
	}
	maps.Copy(s.values, changes)
	return nil
}

// count returns the common length of the inputs in a role.
func (s *Stage) count(r role, otherwise int) (int, error) {
	inputs := s.portsIn(r)
	count := otherwise
	for i, p := range inputs {
		length := s.array(p.name).Len()
		if i > 0 && length != count {
			return 0, fmt.Errorf("%s: %q has %d values and %q has %d", s.name, inputs[0].name, count, p.name, length)
		}
		count = length
	}
	if count < 0 || count > math.MaxInt32 {
		return 0, fmt.Errorf("%s: it cannot run %d vertices or instances", s.name, count)
	}
	return count, nil
}

// alignment is a number of values after which a storage block of any type may start.
func (s *Stage) alignment() int { return max(s.dev.Limits.StorageAlignment/4, 1) }

// run is one call of Run.
type run struct {
	*Stage
	vertices int
	args     engine.Args
	outputs  map[string]*Array
}

func (r *run) prepare(items int) (err error) {
	read := map[*Array]bool{}
	for _, p := range r.portsIn(asTexture, asVertex, asInstance) {
		array := r.array(p.name)
		if read[array] = true; array != nil && p.role == asTexture {
			if r.args[p.name], err = array.Texture(); err != nil {
				return fmt.Errorf("%s: %q: %w", r.name, p.name, err)
			}
		}
	}
	for _, p := range r.portsIn(asOutput) {
		array := r.array(p.name)
		if read[array] {
			array = r.spares[p.name]
		}
		if err := array.Resize(items); err != nil {
			return err
		}
		r.outputs[p.name] = array
	}
	return nil
}

// span is some consecutive values.
type span struct{ first, count int }

// piece is some vertices of one instance, or all the vertices of several: their spans, and that of the outputs.
type piece [3]span

func (p piece) of(r role) span { return p[r-asVertex] }

func (r *run) items(first, count int) error {
	for end := first + count; first < end; {
		vertices := span{first % r.vertices, min(r.vertices-first%r.vertices, end-first)}
		instances := span{first / r.vertices, 1}
		if vertices.count == r.vertices {
			instances.count = (end - first) / r.vertices
		}
		p := piece{vertices, instances, {first, vertices.count * instances.count}}
		r.args["fb_first"] = [2]int{vertices.first, instances.first}
		submit := r.draw
		if r.backend == Compute {
			submit = r.dispatch
		}
		for _, pass := range r.passes {
			if err := submit(pass, p); err != nil {
				return err
			}
		}
		first += p.of(asOutput).count
	}
	return nil
}

func (r *run) draw(pass pass, p piece) error {
	for _, in := range r.portsIn(asVertex, asInstance) {
		array, part := r.array(in.name), p.of(in.role)
		r.args[in.stored()] = engine.Attribute{Values: array.slice(part.first, part.count), Type: array.kind, PerInstance: in.role == asInstance}
	}
	draw := engine.Draw{Primitive: engine.Points, Count: p.of(asVertex).count, Instances: p.of(asInstance).count}
	for _, out := range pass.outputs {
		draw.Capture = append(draw.Capture, r.outputs[out.name].slice(p.of(asOutput).first, p.of(asOutput).count))
	}
	return pass.program.Draw(draw, r.args)
}

func (r *run) dispatch(pass pass, p piece) error {
	var lead [len(p)]int
	for i, part := range p {
		lead[i] = part.first % r.alignment()
	}
	for _, port := range r.portsIn(asVertex, asInstance, asOutput) {
		array, part, ahead := r.array(port.name), p.of(port.role), lead[port.role-asVertex]
		if port.role == asOutput {
			array = r.outputs[port.name]
		}
		r.args[port.stored()] = array.slice(part.first-ahead, part.count+ahead)
	}
	r.args["fb_lead"], r.args["fb_count"] = lead, [2]int{p.of(asVertex).count, p.of(asInstance).count}
	groups := engine.Groups(p.of(asOutput).count, groupSize)
	rows := engine.Groups(groups, r.dev.Limits.Groups)
	return pass.program.Dispatch(engine.Groups(groups, rows), rows, 1, r.args)
}
