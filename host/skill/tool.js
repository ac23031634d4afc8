// Forwards to agent-interact, with each result as {"result": …, "error": …}. It runs as a script or a module.
Promise.all([import('node:child_process'), import('node:fs'), import('node:os')]).then(([{ spawn }, fs, os]) => {
  const installed = '{{program}}';
  const program = fs.existsSync(installed) ? installed : 'agent-interact';
  const child = spawn(program, ['--envelope', ...process.argv.slice(2)], { stdio: 'inherit' });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, (signal) => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(signal ? 128 + os.constants.signals[signal] : code));
  child.on('error', (error) => {
    const details = [{ path: '', message: `${error.message}; install it, then run \`agent-interact update\`` }];
    console.log(JSON.stringify({ result: null, error: 'agent-interact cannot be started', details }));
    process.exit(1);
  });
});
