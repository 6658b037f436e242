package open

// The formats that the workbench and the command line read.
import ()
