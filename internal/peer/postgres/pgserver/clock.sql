-- Makes one database's time movable. Other databases on the server keep theirs.
-- All is put into the server's own schemas, where migration tools do not look.

-- The seconds that the database is ahead. Unlike a row, a sequence shows its new value to open transactions too.
CREATE SEQUENCE information_schema.retrydrill_ahead MINVALUE 0 START 0;
GRANT SELECT ON information_schema.retrydrill_ahead TO PUBLIC;
CREATE FUNCTION pg_catalog.retrydrill_ahead() RETURNS interval STABLE LANGUAGE plpgsql
	AS $$BEGIN RETURN (SELECT last_value FROM information_schema.retrydrill_ahead) * interval '1s'; END$$;

CREATE FUNCTION pg_catalog.retrydrill_now() RETURNS timestamptz STABLE LANGUAGE internal AS 'now';
CREATE FUNCTION pg_catalog.retrydrill_statement() RETURNS timestamptz STABLE LANGUAGE internal AS 'statement_timestamp';
CREATE FUNCTION pg_catalog.retrydrill_clock() RETURNS timestamptz VOLATILE LANGUAGE internal AS 'clock_timestamp';

-- Each body must be one expression, which the planner inlines. Otherwise the built-in function runs, without a word.
CREATE OR REPLACE FUNCTION pg_catalog.now() RETURNS timestamptz STABLE LANGUAGE sql
	AS 'SELECT retrydrill_now() + retrydrill_ahead()';
CREATE OR REPLACE FUNCTION pg_catalog.transaction_timestamp() RETURNS timestamptz STABLE LANGUAGE sql
	AS 'SELECT retrydrill_now() + retrydrill_ahead()';
CREATE OR REPLACE FUNCTION pg_catalog.statement_timestamp() RETURNS timestamptz STABLE LANGUAGE sql
	AS 'SELECT retrydrill_statement() + retrydrill_ahead()';
CREATE OR REPLACE FUNCTION pg_catalog.clock_timestamp() RETURNS timestamptz VOLATILE LANGUAGE sql
	AS 'SELECT retrydrill_clock() + retrydrill_ahead()';
CREATE OR REPLACE FUNCTION pg_catalog.timeofday() RETURNS text VOLATILE LANGUAGE sql
	AS $$SELECT to_char(clock_timestamp(), 'Dy Mon DD HH24:MI:SS.US YYYY TZ')$$;
CREATE OR REPLACE FUNCTION pg_catalog.age(timestamptz) RETURNS interval STABLE LANGUAGE sql
	AS 'SELECT age(now()::date::timestamptz, $1)';
CREATE OR REPLACE FUNCTION pg_catalog.age(timestamp) RETURNS interval STABLE LANGUAGE sql
	AS 'SELECT age(now()::date::timestamp, $1)';

-- The keywords cannot be replaced, so statements are rewritten to call these. The names keep those of the result's columns.
CREATE FUNCTION pg_catalog."current_date"() RETURNS date STABLE LANGUAGE sql AS 'SELECT now()::date';
CREATE FUNCTION pg_catalog."current_timestamp"(int = 6) RETURNS timestamptz STABLE LANGUAGE sql
	AS 'SELECT pg_catalog.timestamptz(now(), least($1, 6))';
CREATE FUNCTION pg_catalog."localtimestamp"(int = 6) RETURNS timestamp STABLE LANGUAGE sql
	AS 'SELECT pg_catalog."timestamp"(now()::timestamp, least($1, 6))';
CREATE FUNCTION pg_catalog."current_time"(int = 6) RETURNS timetz STABLE LANGUAGE sql
	AS 'SELECT pg_catalog.timetz(now()::timetz, least($1, 6))';
CREATE FUNCTION pg_catalog."localtime"(int = 6) RETURNS time STABLE LANGUAGE sql
	AS 'SELECT pg_catalog."time"(now()::time, least($1, 6))';
