package mysql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-mysql-org/go-mysql/client"
)

// template is the database that migrate made. MySQL cannot copy a database, so each copy is built by statements.
type template struct {
	name, collation string
	// schema makes the tables, rows fills them, and code makes what must not run on those rows or needs the tables.
	schema, rows, code []string
}

// script returns the statements that make a copy. That of a nil template is empty.
func (t *template) script(name string) []string {
	if t == nil {
		return []string{"CREATE DATABASE " + name}
	}
	script := []string{
		"CREATE DATABASE " + name + " COLLATE " + t.collation, "USE " + name,
		"SET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
	}
	renamed := func(statements []string) (all []string) {
		for _, sql := range statements {
			all = append(all, strings.ReplaceAll(sql, t.name, name))
		}
		return all
	}
	return slices.Concat(script, renamed(t.schema), t.rows, renamed(t.code))
}

func (d *database) KeepAsTemplate(ctx context.Context) error {
	t := &template{name: d.name}
	d.server.template = t
	if err := d.server.session(ctx, d.name, t.read); err != nil {
		return fmt.Errorf("reading the database that migrate made: %w", err)
	}
	return nil
}

func (t *template) read(conn *client.Conn) error {
	if err := execute(conn, "SET sql_mode = '', lock_wait_timeout = 30"); err != nil {
		return err
	}
	collation, err := texts(conn, "SELECT @@collation_database")
	if err != nil {
		return err
	}
	t.collation = collation[0][0]
	// A table may use a sequence, and a view a function.
	objects, err := texts(conn, `SELECT kind, name FROM (
		SELECT IF(table_type IN ('VIEW', 'SEQUENCE'), table_type, 'TABLE') AS kind, table_name AS name, 0 AS place
			FROM information_schema.tables WHERE table_schema = DATABASE()
		UNION ALL SELECT routine_type, routine_name, 0 FROM information_schema.routines WHERE routine_schema = DATABASE()
		UNION ALL SELECT 'TRIGGER', trigger_name, action_order FROM information_schema.triggers WHERE trigger_schema = DATABASE()
	) AS object ORDER BY kind <> 'SEQUENCE', place, name`)
	if err != nil {
		return err
	}
	views := map[string]string{}
	for _, object := range objects {
		kind, name := object[0], object[1]
		shown, err := texts(conn, "SHOW CREATE "+kind+" "+quoted(name))
		if err != nil {
			return err
		}
		switch kind {
		case "VIEW":
			views[name] = shown[0][1]
		case "TABLE", "SEQUENCE":
			t.schema = append(t.schema, shown[0][1])
			if err := t.readRows(conn, name); err != nil {
				return err
			}
		default:
			t.code = append(t.code, "SET sql_mode = '"+shown[0][1]+"'", shown[0][2])
		}
	}
	t.code = slices.Concat(t.code, []string{"SET sql_mode = ''"}, inOrderOfUse(views))
	return nil
}

// readRows adds the statement that copies a table's rows, if it has any.
func (t *template) readRows(conn *client.Conn, table string) error {
	if first, err := texts(conn, "SELECT 1 FROM "+quoted(table)+" LIMIT 1"); err != nil || len(first) == 0 {
		return err
	}
	columns, err := texts(conn, "SHOW COLUMNS FROM "+quoted(table))
	var stored []string
	for _, column := range columns {
		if extra := column[5]; !strings.Contains(extra, "VIRTUAL GENERATED") && !strings.Contains(extra, "STORED GENERATED") {
			stored = append(stored, quoted(column[0]))
		}
	}
	t.rows = append(t.rows, fmt.Sprintf("INSERT INTO %[1]s (%[2]s) SELECT %[2]s FROM %[3]s.%[1]s", quoted(table), strings.Join(stored, ", "), t.name))
	return err
}

// inOrderOfUse empties a map of views' definitions into a list in which each comes after the views that it reads.
func inOrderOfUse(views map[string]string) (ordered []string) {
	var add func(name string)
	add = func(name string) {
		definition := views[name]
		delete(views, name)
		for other := range views {
			if strings.Contains(definition, quoted(other)+".") || strings.Contains(definition, "from "+quoted(other)) ||
				strings.Contains(definition, "join "+quoted(other)) {
				add(other)
			}
		}
		ordered = append(ordered, definition)
	}
	for name := range views {
		add(name)
	}
	return ordered
}

func quoted(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
