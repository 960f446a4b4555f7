package conformance

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"cloudkube/clusters/internal/jsondoc"
	"cloudkube/clusters/internal/modules"
)

// tasksIn finds the options of every task, at any depth, that calls the module.
func tasksIn(document any, module string) []object {
	var found []object
	switch v := document.(type) {
	case []any:
		for _, entry := range v {
			found = append(found, tasksIn(entry, module)...)
		}
	case object:
		for key, value := range v {
			if options, isTask := value.(object); isTask && key == "cloudkube.clusters."+module {
				found = append(found, options)
			}
			found = append(found, tasksIn(value, module)...)
		}
	}
	return found
}

func TestEveryDocumentedExampleFitsItsSchema(t *testing.T) {
	samples := regexp.MustCompile("(?s)```yaml\n(.*?)```|EXAMPLES = r\"\"\"\n(.*?)\"\"\"")
	var documents []any
	for _, pattern := range []string{"../../README.md", "../../docs/*.md", "../../plugins/modules/*.py"} {
		files, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, file := range files {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			for _, sample := range samples.FindAllStringSubmatch(string(data), -1) {
				var document any
				require.NoError(t, yaml.Unmarshal([]byte(sample[1]+sample[2]), &document), file)
				documents = append(documents, document)
			}
		}
	}
	for _, m := range modules.All() {
		tasks := tasksIn(documents, m.Name)
		require.NotEmpty(t, tasks, "%s has no example", m.Name)
		for _, task := range tasks {
			parsed, err := jsondoc.Parse([]byte(jsondoc.Format(task)))
			require.NoError(t, err)
			problems := m.Schema().Decode(jsondoc.GetAs[object](parsed, ""), func(string) string { return "" }).Errors
			// A template's value is not known before it runs, and the environment may supply an option.
			require.Empty(t, slices.DeleteFunc(problems, func(p error) bool {
				return strings.Contains(p.Error(), "{{") || strings.Contains(p.Error(), "give it or set")
			}), "%s: %v", m.Name, task)
		}
	}
}
