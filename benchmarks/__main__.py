from benchmarks import agreement, decoding, scale, speed, stale, style

speed.main([])
scale.main([])
decoding.main()
style.main()
stale.main()
raise SystemExit(agreement.main())
