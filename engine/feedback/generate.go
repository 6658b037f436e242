package feedback

import (
	"fmt"
	"slices"
	"strings"

	"vitrine/engine"
)

// passOutputs is how many separate outputs every implementation of transform feedback can capture.
const passOutputs = 4

// groupSize is the number of invocations in a work group of the compute back end.
const groupSize = 128

// pass is a program that stores some of the outputs.
type pass struct {
	program *engine.Program
	outputs []port
}

func (s *Stage) compile(desc Desc) error {
	for outputs := range slices.Chunk(s.portsIn(asOutput), passOutputs) {
		program := engine.ProgramDesc{Defines: desc.Defines, Files: map[string]string{
			s.name: desc.Body, s.name + " header": desc.Header,
			"stage declarations": s.declarations(), "stage transfer": s.transfer(outputs),
		}}
		// The program is named after the stage, so that errors say which it is.
		main, frame := s.name+" ("+s.backend.String()+")", "feedback/stage.vert"
		if s.backend == Compute {
			program.Compute, frame = main, "feedback/stage.comp"
		} else {
			program.Vertex = main
			for _, p := range outputs {
				program.Captured = append(program.Captured, p.stored())
			}
		}
		program.Files[main] = fmt.Sprintf(mainFile, s.name+" header", s.name, groupSize, frame)
		compiled, err := s.dev.Program(program)
		if err != nil {
			return err
		}
		s.passes = append(s.passes, pass{compiled, outputs})
	}
	return nil
}

const mainFile = `#include "stage declarations"
#include "%s"
void fb_body() {
#include "%s"
}
#include "stage transfer"
#define FB_GROUP_SIZE %d
#include "%s"`

// stored is the name of the attribute, varying or storage block behind an input or output.
func (p port) stored() string { return "fb_stored_" + p.name }

// declarations is what the body sees, which is the same on both back ends.
func (s *Stage) declarations() string {
	var text strings.Builder
	text.WriteString("int vertexID, instanceID;\n")
	for _, p := range s.ports {
		switch p.role {
		case asUniform, asTexture:
			fmt.Fprintf(&text, "uniform %s %s;\n", p.kind, p.name)
		default:
			fmt.Fprintf(&text, "%s %s = %[1]s(0);\n", p.kind, p.name)
		}
	}
	return text.String()
}

// transfer defines fb_run, which loads the inputs, runs the body and stores these outputs.
// Its argument holds the indexes of the vertex, the instance and the output within their bound ranges.
func (s *Stage) transfer(outputs []port) string {
	var head, loads, stores strings.Builder
	for _, p := range slices.Concat(s.portsIn(asVertex, asInstance), outputs) {
		declaration, places := p.asVarying()
		if s.backend == Compute {
			declaration, places = p.asStorage()
		}
		head.WriteString(declaration + "\n")
		for i, place := range places {
			part := p.name
			if len(places) > 1 {
				part += "." + "xyz"[i:i+1]
			}
			if p.role == asOutput {
				fmt.Fprintf(&stores, "%s = %s;\n", place, part)
			} else {
				fmt.Fprintf(&loads, "%s = %s;\n", part, place)
			}
		}
	}
	return fmt.Sprintf("%svoid fb_run(ivec3 fb_at) {\n%sfb_body();\n%s}", &head, &loads, &stores)
}

func (p port) asVarying() (declaration string, places []string) {
	qualifier := "in"
	if p.role == asOutput {
		qualifier = "flat out"
	}
	return fmt.Sprintf("%s %s %s;", qualifier, p.kind, p.stored()), []string{p.stored()}
}

func (p port) asStorage() (declaration string, places []string) {
	qualifier, kind := "readonly", engine.Type(p.kind)
	if p.role == asOutput {
		qualifier = "writeonly"
	}
	values, index := "fb_values_"+p.name, fmt.Sprintf("fb_at[%d]", p.role-asVertex)
	places = []string{fmt.Sprintf("%s[%s]", values, index)}
	if kind.Components() == 3 { // a storage block would pad these to four
		kind, places = kind.Scalar(), nil
		for i := range 3 {
			places = append(places, fmt.Sprintf("%s[3 * %s + %d]", values, index, i))
		}
	}
	return fmt.Sprintf("layout(std430) restrict %s buffer %s { %s %s[]; };", qualifier, p.stored(), kind, values), places
}
