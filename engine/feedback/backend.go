package feedback

import "fmt"

// Backend is a way to run a stage. Both give the same results.
type Backend int

// The back ends.
const (
	Feedback Backend = iota // a vertex shader, captured by transform feedback
	Compute                 // a compute shader
)

func (b Backend) String() string {
	if b == Compute {
		return "compute"
	}
	return "feedback"
}

// ParseBackend is the inverse of String.
func ParseBackend(name string) (Backend, error) {
	for _, b := range []Backend{Feedback, Compute} {
		if b.String() == name {
			return b, nil
		}
	}
	return 0, fmt.Errorf("there is no back end %q; use feedback or compute", name)
}
