package files

// These prefixes name a server's shared files in every user's folder. Nothing new may take such a name.
// A user's own file that has it already is reached with ./ before it.
const (
	ClassPrefix  = "~class/"
	CoursePrefix = "~course/"
)

// SharedFile identifies a read-only file that is the same for every user of a server.
type SharedFile struct {
	Name    string // opens it in any user's folder
	Version int    // changes with its content
}

// Sharer is a Folder that has shared files.
type Sharer interface {
	Shared(name string) (SharedFile, bool)
}

// Shared reports whether name is a shared file in folder.
func Shared(folder Folder, name string) (SharedFile, bool) {
	if sharer, ok := folder.(Sharer); ok {
		return sharer.Shared(name)
	}
	return SharedFile{}, false
}
