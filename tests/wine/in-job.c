/* Runs a command line as an agent does: in a job, all of which ends with the command. */
#include <windows.h>

int main(int count, char **words) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  HANDLE job = CreateJobObjectA(NULL, NULL);
  STARTUPINFOA startup = {.cb = sizeof startup};
  PROCESS_INFORMATION started;
  if (count != 2 || !SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits) ||
      !CreateProcessA(NULL, words[1], NULL, NULL, TRUE, CREATE_SUSPENDED, NULL, NULL, &startup, &started) ||
      !AssignProcessToJobObject(job, started.hProcess)) {
    return 1;
  }
  ResumeThread(started.hThread);
  WaitForSingleObject(started.hProcess, INFINITE);
  return !TerminateJobObject(job, 1);
}
