<?php
// The client of retrydrill.yaml, on mysqli.
function run(string $sql, array $args = []): mysqli_result|bool
{
    $part = fn($name) => getenv("DRILL_DATABASE_$name");
    $db = new mysqli($part('HOST'), $part('USER'), $part('PASSWORD'), $part('NAME'), (int) $part('PORT'));
    return $db->execute_query($sql, $args);
}

if ($argc > 1) {
    run($argv[1]);
    exit;
}
$op = getenv('DRILL_OP');
if (run('SELECT id FROM shipment WHERE op = ?', [$op])->num_rows == 0) {
    $insert = fn() => run('INSERT IGNORE INTO shipment (op, once) VALUES (?, ?)', [$op, getenv('SAFE') ? $op : null]);
    try {
        $insert();
    } catch (mysqli_sql_exception) {
        $insert();
    }
}
