package files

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
