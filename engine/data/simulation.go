package data

// SimulationPrefix starts the path that stands for a user's running simulation. Its name follows.
const SimulationPrefix = "simulation:"

// Simulation names a user's simulation on this machine.
type Simulation struct{ Name string }

// Kind returns KindParticles, as the same panel shows both.
func (s *Simulation) Kind() Kind { return KindParticles }

// Summary says what it is.
func (s *Simulation) Summary() string { return "simulation " + s.Name }

// Info has only the name, as nothing else is known without attaching.
func (s *Simulation) Info() []Field { return []Field{{"name", s.Name}} }
