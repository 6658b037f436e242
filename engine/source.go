package engine

import (
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"vitrine/glsl"
)

// ShaderError is a compiler's or linker's complaint, with each place given as file:line.
type ShaderError struct {
	Shader string
	Log    string
}

func (e *ShaderError) Error() string { return "shader " + e.Shader + ": " + e.Log }

// source is a shader with its includes spelt out, and where each of its lines came from.
// Drivers disagree about #line, so the places are kept here.
type source struct {
	files    map[string]string
	included map[string]bool
	text     strings.Builder
	places   []place
}

type place struct {
	file string
	line int
}

var includeLine = regexp.MustCompile(`^\s*#include\s+"([^"]+)"`)

func assemble(name string, desc ProgramDesc, coreOnly bool) (*source, error) {
	s := &source{files: desc.Files, included: map[string]bool{}}
	s.add("#version 430 core", place{name, 0})
	if coreOnly {
		s.add("#define CORE_ONLY 1", place{name, 0})
	}
	for _, macro := range slices.Sorted(maps.Keys(desc.Defines)) {
		s.add(fmt.Sprintf("#define %s %v", macro, desc.Defines[macro]), place{"#define " + macro, 1})
	}
	return s, s.include(name)
}

func (s *source) add(line string, from place) {
	s.text.WriteString(line)
	s.text.WriteByte('\n')
	s.places = append(s.places, from)
}

// include adds a file, unless it is there already.
func (s *source) include(name string) error {
	if s.included[name] {
		return nil
	}
	s.included[name] = true
	text, given := s.files[name]
	if !given {
		embedded, err := fs.ReadFile(glsl.Files, name)
		if err != nil {
			return fmt.Errorf("there is no shader file %q", name)
		}
		text = string(embedded)
	}
	for i, line := range strings.Split(text, "\n") {
		if match := includeLine.FindStringSubmatch(line); match == nil {
			s.add(line, place{name, i + 1})
		} else if err := s.include(match[1]); err != nil {
			return fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	return nil
}

// logPlace matches "0:12(5)" from Mesa, "0(12)" from NVIDIA and "ERROR: 0:12" from AMD.
var logPlace = regexp.MustCompile(`(?m)^(?:ERROR: |WARNING: )?0[:(](\d+)\)?(?:\(\d+\))? ?`)

// locate rewrites the line numbers of a compiler's log as places in the files.
func (s *source) locate(log string) string {
	return logPlace.ReplaceAllStringFunc(log, func(match string) string {
		line, _ := strconv.Atoi(logPlace.FindStringSubmatch(match)[1])
		from := s.places[min(max(line, 1), len(s.places))-1]
		return fmt.Sprintf("%s:%d", from.file, from.line)
	})
}
