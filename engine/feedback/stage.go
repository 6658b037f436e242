// Package feedback runs a GLSL body once for each vertex of each instance, and keeps its outputs on the GPU.
//
// A stage is described once and runs by transform feedback or as a compute shader. Its outputs feed
// another stage, a draw, the stage itself or the host. The body sees its inputs and outputs by name,
// and its place as the ints vertexID and instanceID. Outputs start as zero, and are stored instance by instance.
package feedback

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"vitrine/engine"
)

// Vars gives values by their names in GLSL.
type Vars map[string]any

// Types gives types by their names in GLSL.
type Types map[string]engine.Type

// Desc describes a stage. The values in it fix each name's type, and hold until a run replaces them.
type Desc struct {
	// Name stands for the body's file in errors.
	Name string
	// Body is the statements to run.
	Body string
	// Header goes ahead of the body, for functions and includes. It may declare further uniforms.
	Header string
	// Defines become one #define each.
	Defines map[string]any

	Uniforms Vars // bools, numbers, vectors of two to four, and 3×3 and 4×4 matrices
	Textures Vars // each an *engine.Texture, or an *Array to gather from with texelFetch
	Vertex   Vars // each an *Array with a value for each vertex
	Instance Vars // each an *Array with a value for each instance
	Outputs  Types

	Backend Backend
}

// Stage is a compiled Desc.
type Stage struct {
	// Vertices and Instances say how many to run where the stage has no such inputs to count. They start as 1.
	Vertices, Instances int

	dev     *engine.Device
	name    string
	backend Backend
	ports   []port
	passes  []pass
	values  Vars
	owned   []*Array
	spares  map[string]*Array // where an output goes while its array is being read
	pace    engine.Pace
}

// role is what a name is to a stage.
type role int

const (
	asUniform role = iota
	asTexture
	asVertex
	asInstance
	asOutput
)

// port is a declared name.
type port struct {
	name string
	role role
	kind string // in GLSL
}

// typeOf returns the GLSL type that a value has in a role, or "" if it cannot play it.
func (r role) typeOf(value any) string {
	switch array, _ := value.(*Array); {
	case r == asUniform:
		return uniformType(value)
	case r == asTexture:
		return samplerType(value)
	case array != nil && validType(array.kind):
		return string(array.kind)
	}
	return ""
}

var identifier = regexp.MustCompile(`^[A-Za-z]\w*$`)

// New compiles a stage.
func New(dev *engine.Device, desc Desc) (*Stage, error) {
	s := &Stage{
		Vertices: 1, Instances: 1, dev: dev, name: cmp.Or(desc.Name, "stage"), backend: desc.Backend,
		values: Vars{}, spares: map[string]*Array{}, pace: engine.Pace{Least: 1024},
	}
	if err := s.declare(desc); err != nil {
		return nil, fmt.Errorf("%s: %w", s.name, err)
	}
	if err := s.compile(desc); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Stage) declare(desc Desc) error {
	if len(desc.Outputs) == 0 {
		return errors.New("it has no outputs")
	}
	outputs := Vars{}
	for name, kind := range desc.Outputs {
		array, spare := NewArray(s.dev, kind), NewArray(s.dev, kind)
		outputs[name], s.spares[name] = array, spare
		s.owned = append(s.owned, array, spare)
	}
	for r, vars := range []Vars{asUniform: desc.Uniforms, asTexture: desc.Textures, asVertex: desc.Vertex, asInstance: desc.Instance, asOutput: outputs} {
		for _, name := range slices.Sorted(maps.Keys(vars)) {
			p := port{name, role(r), role(r).typeOf(vars[name])}
			switch _, taken := s.values[name]; {
			case !identifier.MatchString(name) || strings.HasPrefix(name, "gl_") || strings.HasPrefix(name, "fb_"):
				return fmt.Errorf("%q cannot be a name in a stage", name)
			case taken:
				return fmt.Errorf("%q is declared twice", name)
			case p.kind == "":
				return fmt.Errorf("%q has a type that its part of the description cannot take (%T)", name, vars[name])
			}
			s.ports, s.values[name] = append(s.ports, p), vars[name]
		}
	}
	return nil
}

func (s *Stage) portsIn(roles ...role) []port {
	return slices.DeleteFunc(slices.Clone(s.ports), func(p port) bool { return !slices.Contains(roles, p.role) })
}

func (s *Stage) array(name string) *Array {
	array, _ := s.values[name].(*Array)
	return array
}

// Output returns the array that each run fills with an output, or nil if there is none of that name.
// It can be another stage's input before this one has run.
func (s *Stage) Output(name string) *Array {
	if s.spares[name] == nil {
		return nil
	}
	return s.array(name)
}

// Release frees the arrays that the stage made for its outputs. It does nothing to nil.
func (s *Stage) Release() {
	if s != nil {
		for _, array := range s.owned {
			array.Release()
		}
	}
}
